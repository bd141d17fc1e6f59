import {isRate, type Observation} from '../plan/measures.js';
import type {Measure} from '../plan/plan.js';
import {isDecisive} from '../plan/study-rules.js';
import type {Slot} from '../plan/trial-id.js';
import {clamp} from '../../support/numbers.js';
import {neededTrials, trialAt, type RunState} from './state.js';
import {
	boundsOf,
	meanOfTasks,
	numberInterval,
	passRates,
	quantile,
	rateInterval,
	type Interval,
	type Sample,
} from './statistics.js';
import {standingOfFault} from './verdict/denominator.js';

export type MeasureSummary = {
	/** Trials with a value, and trials that should have one by now and do not. */
	n: number;
	missing: number;
	mean: number | null;
	interval: Interval | null;
	bounds: Interval | null;
	k?: number;
	passAtK?: number;
	passHatK?: number;
	median?: number;
	p95?: number;
	min?: number;
	max?: number;
	counts?: Record<string, number>;
	shares?: Record<string, number>;
};

/** In a study, `excluded` counts those of the unscored that its protocol takes out of the denominator. */
export type TaskValues = {values: Observation[]; unscored: number; excluded?: number};

/**
One entry a task, from the first `upTo` trials of the cell's schedule. While the run is going, trials that have not
ended are in neither count.
*/
export function valuesByTask(
	state: RunState,
	cell: number,
	measure: Measure,
	upTo = neededTrials(state, cell),
): TaskValues[] {
	const {tasks, settings} = state.plan;
	const notNeeded: TaskValues = {values: [], unscored: 0};
	// With one attempt, most tasks of a large dataset have the same value, so they share one entry.
	const alike = new Map<Observation | undefined, TaskValues>();
	return tasks.map((_, task) => {
		if (task >= upTo) {
			return notNeeded;
		}

		const last = {cell, task, attempt: Math.ceil((upTo - task) / tasks.length)};
		const first = trialAt(state, {cell, task, attempt: 1})?.latest;
		const value = first?.status === 'completed' ? first.observations[measure.name] : undefined;
		if (settings.trials > 1 || (first && value === undefined)) {
			return valuesOfTask(state, last, measure);
		}

		let shared = alike.get(value);
		if (!shared) {
			shared = valuesOfTask(state, last, measure);
			alike.set(value, shared);
		}

		return shared;
	});
}

/** Of a task's attempts, up to the one given, less those in `leftOut`. */
export function valuesOfTask(
	state: RunState,
	{cell, task, attempt: last}: Slot,
	measure: Measure,
	leftOut?: number[],
): TaskValues {
	const {study} = state.plan;
	const found: TaskValues = {values: [], unscored: 0};
	for (let attempt = 1; attempt <= last; attempt++) {
		if (leftOut?.includes(attempt)) {
			continue;
		}

		const latest = trialAt(state, {cell, task, attempt})?.latest;
		const standing =
			study && latest?.fault && isDecisive(study.protocol, measure.name)
				? standingOfFault(state, measure, latest)
				: undefined;
		let value: Observation | undefined;
		if (latest?.status === 'completed') {
			value = latest.observations[measure.name];
		} else if (typeof standing === 'object') {
			value = standing.value;
		}

		if (value !== undefined) {
			found.values.push(value);
		} else if (state.status !== 'running' || (latest && latest.status !== 'running')) {
			found.unscored++;
		}

		if (standing === 'excluded') {
			found.excluded = (found.excluded ?? 0) + 1;
		}
	}

	return found;
}

export function rangeOf(measure: Measure): Interval | undefined {
	return measure.type === 'boolean' ? [0, 1] : measure.range;
}

export function summarizeMeasure(measure: Measure, tasks: TaskValues[]): MeasureSummary {
	const summary: MeasureSummary = {
		n: tasks.reduce((total, {values}) => total + values.length, 0),
		missing: tasks.reduce((total, {unscored}) => total + unscored, 0),
		mean: null,
		interval: null,
		bounds: null,
	};
	if (measure.type === 'label') {
		const all = tasks.flatMap(({values}) => values);
		return {...summary, ...labelShares(measure.labels!, all)};
	}

	const ended = asNumbers(tasks.filter(({values, unscored}) => values.length + unscored > 0));
	const range = rangeOf(measure);
	if (range && ended.length > 0) {
		summary.bounds = boundsOf(ended, range);
	}

	const sample = ended.map(({values}) => values).filter(values => values.length > 0);
	if (sample.length === 0) {
		return summary;
	}

	summary.mean = meanOfTasks(sample);
	return {
		...summary,
		...(measure.type === 'number' && distribution(sample, range)),
		...(isRate(measure, sample) && {interval: rateInterval(sample), ...passRates(sample)}),
	};
}

/** An entry that several tasks share is converted only once. */
function asNumbers(tasks: TaskValues[]): Array<{values: number[]; unscored: number}> {
	const converted = new Map<TaskValues, {values: number[]; unscored: number}>();
	return tasks.map(task => {
		let numbers = converted.get(task);
		if (!numbers) {
			numbers = {values: task.values.map(Number), unscored: task.unscored};
			converted.set(task, numbers);
		}

		return numbers;
	});
}

function labelShares(labels: string[], all: Observation[]): Pick<MeasureSummary, 'counts' | 'shares'> {
	const counts = labels.map(label => [label, all.filter(value => value === label).length] as const);
	return {
		counts: Object.fromEntries(counts),
		shares: Object.fromEntries(all.length > 0 ? counts.map(([label, count]) => [label, count / all.length]) : []),
	};
}

function distribution(sample: Sample, range: Interval | undefined): Partial<MeasureSummary> {
	const sorted = new Float64Array(sample.flat()).toSorted();
	let interval = numberInterval(sample);
	if (interval && range) {
		interval = [clamp(interval[0], ...range), clamp(interval[1], ...range)];
	}

	return {
		interval: interval ?? null,
		median: quantile(sorted, 0.5),
		p95: quantile(sorted, 0.95),
		min: sorted[0],
		max: sorted.at(-1),
	};
}
