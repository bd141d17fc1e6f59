import {clamp, sum} from '../../support/numbers.js';
import {mean, numberInterval, squaredError, studentT, z as usualZ, type Interval} from './statistics.js';

/** The scored values of one task, on each side. */
export type Pair = {before: number[]; after: number[]};

/** `z` is set where a race has made the interval wider than the usual 95%. */
export type Difference = {mean: number; interval: Interval | null; z?: number};

const differencesOf = (pairs: Pair[]): number[] => pairs.map(({before, after}) => mean(after) - mean(before));

/** After less before, paired by task. */
export function rateDifference(pairs: Pair[], z = usualZ): Difference {
	const differences = differencesOf(pairs);
	return pairs.length === 1
		? {mean: differences[0]!, interval: rateRange(agrestiCaffo(pairs[0]!), z)}
		: pairedDifference(differences, true, z);
}

/** From the differences of several tasks' means. */
export function pairedDifference(differences: number[], isRate: boolean, z: number): Difference {
	const interval = isRate ? rateRange(withImaginaryTasks(differences), z) : numberInterval([differences], z);
	return {mean: mean(differences), interval: interval ?? null};
}

function rateRange({centre, variance}: {centre: number; variance: number}, z: number): Interval {
	const margin = z * Math.sqrt(variance);
	return [clamp(centre - margin, -1, 1), clamp(centre + margin, -1, 1)];
}

/** Two more tasks, +1 and −1, of half weight each, so that a few tasks that agree cannot look certain. */
function withImaginaryTasks(differences: number[]): {centre: number; variance: number} {
	const size = differences.length + 1;
	const centre = sum(differences) / size;
	return {centre, variance: ((sum(differences.map(difference => difference ** 2)) + 1) / size - centre ** 2) / size};
}

function agrestiCaffo({before, after}: Pair): {centre: number; variance: number} {
	const rate = (values: number[]): number => (sum(values) + 1) / (values.length + 2);
	const variance = (values: number[]): number => (rate(values) * (1 - rate(values))) / (values.length + 2);
	return {centre: rate(after) - rate(before), variance: variance(after) + variance(before)};
}

/** Paired t over the tasks; Welch's over the trials of a lone task. */
export function numberDifference(pairs: Pair[], z = usualZ): Difference {
	const differences = differencesOf(pairs);
	return pairs.length === 1
		? {mean: differences[0]!, interval: welch(pairs[0]!, z) ?? null}
		: pairedDifference(differences, false, z);
}

function welch({before, after}: Pair, z: number): Interval | undefined {
	if (before.length < 2 || after.length < 2) {
		return;
	}

	const sides = [before, after].map(values => ({
		freedom: values.length - 1,
		variance: squaredError(values) / (values.length - 1) / values.length,
	}));
	const variance = sum(sides.map(side => side.variance));
	const freedom = variance ** 2 / sum(sides.map(side => side.variance ** 2 / side.freedom));
	const margin = variance === 0 ? 0 : studentT(freedom, z) * Math.sqrt(variance);
	const centre = mean(after) - mean(before);
	return [centre - margin, centre + margin];
}
