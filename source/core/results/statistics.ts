import jstat from 'jstat';
import {clamp, sum} from '../../support/numbers.js';

export type Interval = [low: number, high: number];

/** For each task, the values of its scored trials. */
export type Sample = number[][];

export const z = 1.959_964;
export const mean = (values: number[]): number => sum(values) / values.length;

export const normalQuantile = (share: number): number => jstat.normal.inv(share, 0, 1);

/** The share of the normal distribution that lies within `critical` deviations of its mean. */
export const confidenceOf = (critical: number): number =>
	critical === z ? 0.95 : 2 * jstat.normal.cdf(critical, 0, 1) - 1;

/** The t that is as rare as `critical` is in the normal distribution. By default that is the 97.5th percentile. */
export const studentT = (degreesOfFreedom: number, critical = z): number =>
	jstat.studentt.inv((1 + confidenceOf(critical)) / 2, degreesOfFreedom);

export function squaredError(values: number[]): number {
	const centre = mean(values);
	return sum(values.map(value => (value - centre) ** 2));
}

/** Every task weighs the same, however many of its trials were scored. */
export function meanOfTasks(sample: Sample): number {
	return sample.reduce((total, values) => total + mean(values), 0) / sample.length;
}

/**
The Agresti–Coull interval. Trials of one task are not independent, so the sample size that it uses lies between the
number of tasks and the number of trials.
*/
export function rateInterval(sample: Sample): Interval {
	const tasks = sample.length;
	const trials = sum(sample.map(values => values.length));
	const taskMeans = sample.map(values => mean(values));
	const rate = mean(taskMeans);
	const spread = rate === 0 || rate === 1 ? 1 : squaredError(taskMeans) / tasks / (rate * (1 - rate));
	const shrunkSpread = ((tasks - 1) * spread + 4) / (tasks + 3);
	const size = tasks === 1 ? trials : clamp(tasks / shrunkSpread, tasks, trials);

	const adjustedSize = size + z ** 2;
	const centre = (rate * size + z ** 2 / 2) / adjustedSize;
	const margin = z * Math.sqrt((centre * (1 - centre)) / adjustedSize);
	return [clamp(centre - margin, 0, 1), clamp(centre + margin, 0, 1)];
}

/** Student's t over the task means, or over the trials of a lone task. */
export function numberInterval(sample: Sample, critical = z): Interval | undefined {
	const values = sample.length === 1 ? sample[0]! : sample.map(task => mean(task));
	if (values.length < 2) {
		return;
	}

	const freedom = values.length - 1;
	const margin = studentT(freedom, critical) * Math.sqrt(squaredError(values) / freedom / values.length);
	return [mean(values) - margin, mean(values) + margin];
}

/** The mean had every unscored trial taken the lowest value, and the highest. */
export function boundsOf(tasks: Array<{values: number[]; unscored: number}>, [lowest, highest]: Interval): Interval {
	const filledWith = (filler: number): number =>
		mean(tasks.map(({values, unscored}) => (sum(values) + unscored * filler) / (values.length + unscored)));
	return [filledWith(lowest), filledWith(highest)];
}

/** The chance that at least one of k tries passes, and that all k do. */
export function passRates(
	sample: Sample,
	mostTries = Number.POSITIVE_INFINITY,
): {k: number; passAtK: number; passHatK: number} {
	let k = mostTries;
	for (const values of sample) {
		k = Math.min(k, values.length);
	}

	return {
		k,
		passAtK: mean(sample.map(values => 1 - chanceAllAmong(values.length - sum(values), values.length, k))),
		passHatK: mean(sample.map(values => chanceAllAmong(sum(values), values.length, k))),
	};
}

/** C(some, k) / C(all, k), as a product that cannot overflow. */
function chanceAllAmong(some: number, all: number, k: number): number {
	let chance = 1;
	for (let drawn = 0; drawn < k; drawn++) {
		chance *= Math.max(0, some - drawn) / (all - drawn);
	}

	return chance;
}

/** Linear between the two nearest ranks. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
	const position = (sorted.length - 1) * share;
	const below = sorted[Math.floor(position)]!;
	return below + (sorted[Math.ceil(position)]! - below) * (position % 1);
}
