import {isRate, worstValue} from '../plan/measures.js';
import type {Measure} from '../plan/plan.js';
import {taskChanges, type TaskChanges} from '../plan/shared-tasks.js';
import {fairGround} from '../race/fair-ground.js';
import {sum} from '../../support/numbers.js';
import {numberDifference, rateDifference, type Difference, type Pair} from './difference.js';
import {isBroken} from './exit-code.js';
import {summarizeMeasure, type MeasureSummary, type TaskValues} from './measure-summary.js';
import {costPerTrialOn, kindOf, pairedValues, pairTasks, refuseUnlike, type TaskPair} from './pairing.js';
import {endedEarly, summariesInCommon, type Side} from './reached.js';
import {costOf} from './spend.js';
import {ranUnsandboxed, type RunState} from './state.js';
import type {Interval} from './statistics.js';
import {spreadOf, taskScores, type TaskScore} from './task-scores.js';

export type {Side} from './reached.js';

type Verdict = {verdict: 'better' | 'worse' | 'no clear difference'; reason: string};

/** The difference and the verdict are of b, against a. */
export type MeasureComparison = Verdict & {
	measure: Measure;
	a: MeasureSummary;
	b: MeasureSummary;
	pairedTasks: number;
	droppedTasks: number;
	difference: Difference | null;
	/**
B is clearly worse on the scored trials, or would be if the unscored trials of both sides had failed, or scored
lower in a sample too small for any loss to be clear.
*/
	mayBeWorse: boolean;
};

export type SideFacts = {
	run: string;
	version: string;
	status: RunState['status'];
	cell: string;
	isPilot: boolean;
	failedIn?: string;
	refusedTasks?: number;
	isWhole: boolean;
	costUsd: number | null;
	costPerTrialUsd: number | null;
};

export type Comparison = {
	a: SideFacts;
	b: SideFacts;
	/** All else is of the shared tasks alone. The others are named as B has them, against A. */
	tasks: TaskChanges & {shared: number};
	/** The trials that one side reused from the other, or both from a third run. */
	sameTrials: number;
	unsharedMeasures: string[];
	measures: MeasureComparison[];
	/** By the score, the widest change first. */
	flipped: Array<{task: string; a: TaskScore; b: TaskScore}>;
	/** Limits that were not the same on the two sides, and could explain a difference. */
	unlikeSettings: string[];
};

export function compareCells(a: Side, b: Side): Comparison {
	const [first, second] = [a.state.plan, b.state.plan];
	const pairs = pairTasks(a, b);
	const measures = second.measures.filter(measure => first.measures.some(other => kindOf(other) === kindOf(measure)));
	refuseUnlike(a.state, b.state, pairs);

	const race = fairGround(a, b);
	const [score] = second.measures;
	const changes = score ? changesOf([a, b], pairs, score, race?.upTo) : [];
	const gap = (change: {a: TaskScore; b: TaskScore}): number => spreadOf([change.a, change.b]);
	return {
		a: factsOf(
			a,
			pairs.map(pair => pair.a),
		),
		b: factsOf(
			b,
			pairs.map(pair => pair.b),
		),
		tasks: {shared: pairs.length, ...taskChanges([first.tasks], second.tasks)},
		sameTrials: sum(pairs.map(({copies}) => copies.length)),
		unsharedMeasures: [...new Set([...first.measures, ...second.measures].map(({name}) => name))].filter(
			name => !measures.some(measure => measure.name === name),
		),
		measures: measures.map(measure => {
			const tasks = pairedValues({a, b}, pairs, measure, race?.upTo);
			if (tasks.length === 0) {
				return ofSameTrials(measure, [a, b], pairs);
			}

			// A task that a race never needed on one side is missing from neither.
			const needed = race ? tasks.filter(task => hasEnded(task.a) && hasEnded(task.b)) : tasks;
			return compareMeasure(measure, [a, b], needed, race?.z);
		}),
		flipped: changes.filter(change => gap(change) > 0).toSorted((one, other) => gap(other) - gap(one)),
		unlikeSettings: unlikeSettings(a.state, b.state),
	};
}

function changesOf(sides: [Side, Side], pairs: TaskPair[], score: Measure, upTo?: number): Comparison['flipped'] {
	const [ofA, ofB] = sides.map(({state, cell}) => taskScores(state, cell, score, upTo));
	return pairs.map(({a, b}) => ({task: sides[1].state.plan.tasks[b]!.id, a: ofA![a]!, b: ofB![b]!}));
}

/** Each side has its score, and there is nothing to say of the difference. */
function ofSameTrials(measure: Measure, [a, b]: [Side, Side], pairs: TaskPair[]): MeasureComparison {
	const all = pairedValues(
		{a, b},
		pairs.map(pair => ({...pair, copies: []})),
		measure,
	);
	return {
		...compareMeasure(measure, [a, b], all, undefined),
		pairedTasks: 0,
		difference: null,
		verdict: 'no clear difference',
		reason: 'both sides are the same trials',
	};
}

const hasEnded = ({values, unscored}: TaskValues): boolean => values.length + unscored > 0;

function unlikeSettings(a: RunState, b: RunState): string[] {
	const settings: Record<string, (state: RunState) => unknown> = {
		timeout: ({plan}) => plan.settings.timeoutMs,
		'tokens for a trial': ({plan}) => plan.settings.budget.tokensPerTrial,
		'budget for a trial': ({plan}) => plan.settings.budget.perTrialUsd,
		sandbox: ranUnsandboxed,
		'simulated user': ({plan}) => plan.dataset?.user,
		'default temperature': ({plan}) => plan.dataset?.isDeterministic,
	};
	return Object.entries(settings)
		.filter(([, valueIn]) => valueIn(a) !== valueIn(b))
		.map(([name]) => name);
}

function factsOf({state, cell}: Side, tasks: number[]): SideFacts {
	return {
		run: state.id,
		version: state.plan.bench.version,
		status: state.status,
		cell: state.plan.cells[cell]!.id,
		isPilot: state.plan.study?.phase === 'pilot',
		failedIn: state.plan.failedIn,
		refusedTasks: state.plan.harbor?.refused.length,
		isWhole: state.status !== 'running' && state.status !== 'interrupted' && !isBroken(state, cell),
		costUsd: costOf(state.cells[cell]!.spend),
		costPerTrialUsd: costPerTrialOn({state, cell}, tasks),
	};
}

function compareMeasure(
	measure: Measure,
	[sideA, sideB]: [Side, Side],
	tasks: Array<{a: TaskValues; b: TaskValues}>,
	raceZ: number | undefined,
): MeasureComparison {
	const summaryOf = (side: 'a' | 'b'): MeasureSummary =>
		summarizeMeasure(
			measure,
			tasks.map(task => task[side]),
		);
	const [a, b] = [summaryOf('a'), summaryOf('b')];
	const pairsOf = (valuesOf: (task: TaskValues) => unknown[]): Pair[] =>
		tasks
			.map(task => ({before: valuesOf(task.a).map(Number), after: valuesOf(task.b).map(Number)}))
			.filter(({before, after}) => before.length > 0 && after.length > 0);
	const pairs = pairsOf(({values}) => values);
	const sample = pairs.flatMap(({before, after}) => [before, after]);
	const estimate = isRate(measure, sample) ? rateDifference : numberDifference;
	const differenceOf = (paired: Pair[], z?: number): Difference | null =>
		paired.length === 0 || measure.type === 'label' ? null : {...estimate(paired, z), ...(z && {z})};
	// A race's wider interval must not help to clear a loss, so this goes by the usual one.
	const showsWorse = (paired: Pair[]): boolean => leaningOf(measure, differenceOf(paired)) === 'worse';

	const difference = differenceOf(pairs, raceZ);
	const worst = worstValue(measure);
	let isWorseIfFailed = b.missing * a.n > a.missing * b.n;
	let isTooSmallToTell = false;
	if (worst !== undefined) {
		const unscoredAsWorst = pairsOf(({values, unscored}) => [
			...values,
			...Array.from({length: unscored}, () => worst),
		]);
		isWorseIfFailed = showsWorse(unscoredAsWorst);
		// If even the worst possible B would not be clearly worse, the sample cannot show a loss.
		const worstPossible = pairs.map(({before, after}) => ({before, after: after.map(() => Number(worst))}));
		isTooSmallToTell = !showsWorse(worstPossible);
	}

	// Trials that an early end kept from one side cast no doubt on those that both reached.
	const isCutShort = endedEarly(sideA.state) || endedEarly(sideB.state);
	const inCommon = isCutShort ? summariesInCommon([sideA, sideB], measure).summaries : [];
	const [reachedA = a, reachedB = b] = inCommon.every(({n}) => n > 0) ? inCommon : [];
	const direction = measure.objective === 'maximize' ? 1 : -1;
	const hasLost = (difference?.mean ?? 0) * direction < -1e-12;
	return {
		measure,
		a,
		b,
		pairedTasks: pairs.length,
		droppedTasks: tasks.length - pairs.length,
		difference,
		...judge(measure, difference, reachedA, reachedB),
		mayBeWorse: isWorseIfFailed || (hasLost && isTooSmallToTell) || showsWorse(pairs),
	};
}

/** What the interval alone says. */
function leaningOf({objective}: Measure, difference: Difference | null): 'better' | 'worse' | undefined {
	const [low, high] = difference?.interval ?? [0, 0];
	if (low <= 1e-12 && high >= -1e-12) {
		return;
	}

	const isHigher = low > 0;
	return isHigher === (objective === 'maximize') ? 'better' : 'worse';
}

function judge(measure: Measure, difference: Difference | null, a: MeasureSummary, b: MeasureSummary): Verdict {
	const unclear = (reason: string): Verdict => ({verdict: 'no clear difference', reason});
	if (!difference) {
		return unclear(measure.type === 'label' ? 'labels have no order' : 'no task was scored on both sides');
	}

	if (!difference.interval) {
		return unclear('too few values for an interval');
	}

	const verdict = leaningOf(measure, difference);
	if (!verdict) {
		return unclear('the interval holds 0');
	}

	const [lower, higher] = difference.interval[0] > 0 ? [a, b] : [b, a];
	return reachOf(higher)[0] > reachOf(lower)[1]
		? {verdict, reason: 'the interval leaves out 0'}
		: unclear('the unscored trials could reverse it');
}

/** A number with no range could have been anything in its unscored trials. */
function reachOf({bounds, missing, mean}: MeasureSummary): Interval {
	return bounds ?? (missing > 0 ? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY] : [mean!, mean!]);
}
