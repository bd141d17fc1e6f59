import process from 'node:process';
import {journalFormat} from '../journal/layout.js';
import {comparisonLines} from '../reports/comparison-text.js';
import {joinSections} from '../reports/sections/section.js';
import {compareCells, type Comparison} from '../results/comparison.js';
import {exitCodes} from '../support/exit-codes.js';
import {InputError} from '../support/input-error.js';
import {safeJson} from '../support/safe-text.js';
import type {Action} from './commands.js';
import {readDestinations, writeFiles} from './destinations.js';
import {outputWidth, printProblem} from './output.js';
import {pairsNamed} from './sides.js';

const compare: Action = async ([a, b], flags) => {
	const destinations = readDestinations(flags, ['text', 'json', 'markdown']);
	const {pairs, onlyInA, onlyInB} = pairsNamed(a!, b!, flags.run);
	const comparisons = pairs.map(pair => compareCells(...pair));
	if (flags.failIfWorse && (comparisons[0]!.measures[0]?.measure.type ?? 'label') === 'label') {
		throw new InputError('--fail-if-worse needs a score that is a boolean or a number.');
	}

	const render = async (format: typeof destinations.screen, width: number): Promise<string> => {
		if (format === 'markdown') {
			const {comparisonMarkdown} = await import('../reports/formats/markdown.js');
			return comparisons.map(comparison => comparisonMarkdown(comparison)).join('\n');
		}

		return (format === 'text'
			? joinSections(comparisons.map((comparison, index) => [...(index > 0 ? ['─'.repeat(Math.min(width, 80))] : []), ...comparisonLines(comparison, width)])).join('\n')
			: safeJson({
				format: journalFormat, comparisons, onlyInA, onlyInB,
			})) + '\n';
	};

	for (const [side, cells] of Object.entries({A: onlyInA, B: onlyInB}).filter(([, cells]) => cells.length > 0)) {
		printProblem('warning', `Only in ${side}, and so not compared: ${cells.join(', ')}.`);
	}

	process.stdout.write(await render(destinations.screen, outputWidth()));
	await writeFiles(destinations, render);
	return flags.failIfWorse ? gateCode(comparisons) : exitCodes.fine;
};

/** A comparison that could not have shown "worse" does not pass for "not worse". */
function gateCode(comparisons: Comparison[]): number {
	if (comparisons.some(({measures}) => measures[0]!.verdict === 'worse')) {
		return exitCodes.gateFailed;
	}

	const isInDoubt = ({a, b, measures: [score]}: Comparison): boolean => !a.isWhole || !b.isWhole || !score!.difference?.interval || score!.mayBeWorse;
	if (comparisons.some(comparison => isInDoubt(comparison))) {
		printProblem('error', '--fail-if-worse cannot clear B: a side is incomplete, too little was scored, or only unscored trials keep B from being worse.');
		return exitCodes.broken;
	}

	return exitCodes.fine;
}

export default compare;
