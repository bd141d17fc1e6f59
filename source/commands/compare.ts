import {journalFormat} from '../store/journal/layout.js';
import {paragraph} from '../ui/reports/blocks.js';
import {comparisonReport} from '../ui/reports/comparison-report.js';
import {fittedLines, joinSections} from '../ui/reports/terminal/draw.js';
import {compareCells, type Comparison} from '../core/results/comparison.js';
import {exitCodes} from '../support/exit-codes.js';
import {InputError} from '../support/input-error.js';
import {safeJson, safeLine} from '../support/safe-text.js';
import {formatsOf, readDestinations, writeFiles} from './destinations.js';
import type {Action} from './flags.js';
import {outputWidth, printProblem, printReport} from './output.js';
import type {Report} from './report-files.js';
import {pairsNamed} from './sides.js';

const compare: Action = async ([a, b], flags) => {
	const destinations = readDestinations(flags, formatsOf.compare);
	const {pairs, onlyInA, onlyInB} = pairsNamed(a!, b!, flags.run);
	const comparisons = pairs.map(pair => compareCells(...pair));
	if (flags.failIfWorse && (comparisons[0]!.measures[0]?.measure.type ?? 'label') === 'label') {
		throw new InputError('--fail-if-worse needs a score that is a boolean or a number.');
	}

	if (flags.failIfWorse && comparisons.some(({a, b}) => a.run === b.run && a.cell === b.cell)) {
		throw new InputError(`"${a}" and "${b}" are both run ${comparisons[0]!.a.run}, which cannot be worse than itself.`);
	}

	if (flags.failIfWorse && comparisons[0]!.b.failedIn !== undefined) {
		throw new InputError(`Run ${comparisons[0]!.b.run} had only the tasks that failed before, so it can pass no gate.`);
	}

	const leftOut = Object.entries({A: onlyInA, B: onlyInB})
		.filter(([, cells]) => cells.length > 0)
		.map(([side, cells]) => `Only in ${side}, and so not compared: ${cells.join(', ')}.`);
	const render = async (format: typeof destinations.screen, width: number): Promise<Report> => {
		if (format === 'html') {
			const {comparisonPage, htmlReport} = await import('./html-report.js');
			const reports = comparisons.map(comparison => comparisonReport(comparison));
			const runs = pairs[0]!.map(({directory}) => directory);
			return htmlReport(comparisonPage(pairs, reports, leftOut), runs);
		}

		if (format === 'markdown') {
			const {markdownOf} = await import('../ui/reports/formats/markdown.js');
			const reports = comparisons.map(comparison => comparisonReport(comparison));
			reports[0]?.push(leftOut.map(line => paragraph(line)));
			return reports.map(report => markdownOf(report)).join('\n');
		}

		if (format === 'json') {
			return safeJson({format: journalFormat, comparisons, onlyInA, onlyInB}) + '\n';
		}

		const rule = '─'.repeat(Math.min(width, 80));
		const sections = comparisons.map((comparison, index) => {
			const lines = fittedLines(comparisonReport(comparison), width);
			return index > 0 ? [rule, ...lines] : lines;
		});
		// On a screen, a warning has already named the cells that were left out.
		const notes = Number.isFinite(width) ? [] : leftOut.map(line => safeLine(line));
		return joinSections([...sections, notes]).join('\n') + '\n';
	};

	for (const line of leftOut) {
		printProblem('warning', line);
	}

	await printReport(await render(destinations.screen, outputWidth()));
	await writeFiles(destinations, render);
	return flags.failIfWorse ? gateCode(comparisons, onlyInA) : exitCodes.fine;
};

/** A comparison that could not have shown "worse" does not pass for "not worse". */
function gateCode(comparisons: Comparison[], onlyInA: string[]): number {
	if (comparisons.some(({measures}) => measures[0]!.verdict === 'worse')) {
		return exitCodes.gateFailed;
	}

	const {removed, changed} = comparisons[0]!.tasks;
	if (removed.length + changed.length > 0) {
		printProblem(
			'error',
			"--fail-if-worse cannot clear B: it lacks or has changed tasks of A's, where a loss could hide.",
		);
		return exitCodes.broken;
	}

	const isInDoubt = ({a, b, measures: [score]}: Comparison): boolean =>
		!a.isWhole || !b.isWhole || !score!.difference?.interval || score!.mayBeWorse;
	if (onlyInA.length > 0 || comparisons.some(comparison => isInDoubt(comparison))) {
		printProblem(
			'error',
			'--fail-if-worse cannot clear B: a side is incomplete or lacks a cell, ' +
				'too little was scored for a loss to show, or only unscored trials keep B from being worse.',
		);
		return exitCodes.broken;
	}

	return exitCodes.fine;
}

export default compare;
