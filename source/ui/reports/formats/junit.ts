import XmlBuilder from 'fast-xml-builder';
import {passes} from '../../../core/plan/measures.js';
import {slotsInOrder, trialId, type Slot} from '../../../core/plan/trial-id.js';
import {scoredCount, summarizeCell} from '../../../core/results/cell-summary.js';
import {testGates} from '../../../core/results/gates.js';
import {elapsedMs, isNeeded, trialAt, type RunState} from '../../../core/results/state.js';
import {decisionOf} from '../../../core/results/verdict/decision.js';
import {sum} from '../../../support/numbers.js';
import {safeLine, safeText} from '../../../support/safe-text.js';
import {scoreText} from '../score-text.js';
import {refusedPart} from '../sections/coverage.js';
import {gateText} from '../sections/gates.js';
import {benchText, observationsText, whyUnscored} from '../wording.js';
import {plainText} from '../text.js';

type Problem = {$message: string; $type?: string; '#text'?: string};
type Case = {
	$classname: string;
	$name: string;
	$time: number;
	failure?: Problem;
	error?: Problem;
	skipped?: Problem;
	'system-out'?: string;
};

// What XML cannot hold even escaped, beyond the controls.
const unwritable = /[\p{Surrogate}\uFFFE\uFFFF]/gu;

/**
 * Each cell is a suite and each trial a case: a failed score is a failure, and a fault is an error.
 * Gates are a suite of their own.
 */
export function resultJunit(state: RunState): string {
	const casesByCell = state.cells.map((): Case[] => []);
	for (const slot of slotsInOrder(state.plan)) {
		casesByCell[slot.cell]!.push(caseOf(state, slot));
	}

	const gates = testGates(state).map((gate): Case => ({
		$classname: 'gates',
		$name: `${gate.cell}: --${gate.side} ${gate.measure}=${gate.value}`,
		$time: 0,
		failure: gate.holds ? undefined : {$message: plainText(gateText(state, gate)), $type: 'gate'},
	}));
	for (const {cell, verdict} of decisionOf(state)?.cells ?? []) {
		gates.push({
			$classname: 'gates',
			$name: `${state.plan.cells[cell]!.id}: the study's decision`,
			$time: 0,
			failure: verdict === 'accept' ? undefined : {$message: verdict, $type: 'decision'},
		});
	}

	const testsuite = [
		...casesByCell.map((testcase, cell) => ({
			$name: state.plan.cells[cell]!.id,
			...countsOf(testcase),
			testcase,
			'system-out': cellText(state, cell),
		})),
		...(gates.length > 0 ? [{$name: 'gates', ...countsOf(gates), testcase: gates}] : []),
	];
	const builder = new XmlBuilder({
		format: true,
		indentBy: '\t',
		ignoreAttributes: false,
		attributeNamePrefix: '$',
		suppressEmptyNode: true,
		suppressBooleanAttributes: false,
		attributeValueProcessor: (_name, value) => safeLine(String(value)).replaceAll(unwritable, '\uFFFD'),
		tagValueProcessor: (_name, value) => safeText(String(value)).replaceAll(unwritable, '\uFFFD'),
	});
	const testsuites = {
		$name: benchText(state.plan),
		...countsOf([...casesByCell.flat(), ...gates]),
		// Jenkins's schema allows this count only on a suite.
		$skipped: undefined,
		$time: elapsedMs(state, Date.now()) / 1000,
		testsuite,
	};
	return `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build({testsuites}).trim()}\n`;
}

function countsOf(cases: Case[]): Record<string, number> {
	const count = (kind: keyof Case): number => cases.filter(one => one[kind]).length;
	return {
		$tests: cases.length,
		$failures: count('failure'),
		$errors: count('error'),
		$skipped: count('skipped'),
		$time: Number(sum(cases.map(({$time}) => $time)).toFixed(3)),
	};
}

function cellText(state: RunState, cell: number): string {
	const {coverage, measures} = summarizeCell(state, cell);
	return [
		`${scoredCount(state, cell)} of ${coverage.expected} scored${refusedPart(state)}; the run is ${state.status}.`,
		...state.plan.measures.map(measure => `${measure.name}: ${plainText(scoreText(measure, measures[measure.name]!))}`),
	].join('\n');
}

function caseOf(state: RunState, slot: Slot): Case {
	const {
		cells,
		tasks,
		measures: [score],
	} = state.plan;
	const latest = trialAt(state, slot)?.latest;
	const named = {
		$classname: cells[slot.cell]!.id,
		$name: `${tasks[slot.task]!.id} #${slot.attempt}`,
		$time: (latest?.durationMs ?? 0) / 1000,
	};
	if (!isNeeded(state, slot)) {
		return {...named, skipped: {$message: 'not needed'}};
	}

	if (!latest || latest.status === 'running') {
		return {...named, skipped: {$message: latest ? 'still running' : 'not started'}};
	}

	const trial = `trial ${trialId(slot)}`;
	if (latest.fault) {
		return {
			...named,
			error: {
				$message: latest.fault.message.slice(0, 300),
				$type: latest.fault.kind,
				'#text': `${latest.fault.message}\n${trial}, cause: ${latest.fault.cause}`,
			},
		};
	}

	const why = whyUnscored(state.plan, latest);
	if (why !== undefined) {
		return {...named, error: {$message: `Unscored: ${why}`, $type: 'unobserved', '#text': trial}};
	}

	const value = score && latest.observations[score.name];
	return {
		...named,
		failure: passes(score, value) === false ? {$message: `${score!.name}=${value}`, $type: 'score'} : undefined,
		'system-out': `${trial}: ${observationsText(latest)}`,
	};
}
