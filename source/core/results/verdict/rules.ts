import type {Measure} from '../../plan/plan.js';
import {measureOfRule} from '../../plan/study-rules.js';
import type {AcceptanceRule} from '../../plan/study.js';
import {sum} from '../../../support/numbers.js';
import {numberDifference, rateDifference} from '../difference.js';
import {rangeOf, summarizeMeasure} from '../measure-summary.js';
import type {RunState} from '../state.js';
import type {Interval} from '../statistics.js';
import {sideOf, type Side} from './side.js';

export type StudyVerdict = 'accept' | 'reject' | 'inconclusive';

export type RuleResult = Pick<Side, 'eligible' | 'excluded' | 'unknown' | 'faults'> & {
	rule: AcceptanceRule;
	verdict: StudyVerdict;
	/** The count, the mean or the difference. */
	value: number | null;
	interval: Interval | null;
	/** Why it does not accept, though its figure meets it. */
	doubt?: 'unknown' | 'unbounded' | 'excluded' | 'few' | 'baseline';
};

type Finding = Pick<RuleResult, 'value' | 'interval' | 'doubt'> & {holds: boolean; fails: boolean};
type Estimate = {mean: number | null; interval: Interval | null; size: number};

// Fewer tasks than this agree by chance more than one time in twenty, and an interval of no width would then be false.
const fewestAgreeing = 6;
// Comparisons allow this much for the rounding of floats.
const slack = 1e-9;

export function verdictFrom(holds: boolean, fails: boolean): StudyVerdict {
	if (fails) {
		return 'reject';
	}

	return holds ? 'accept' : 'inconclusive';
}

/** The doubt that trials without a usable value cast on a rule. */
function doubtFromMissing(unknown: number, unbounded: number): RuleResult['doubt'] {
	if (unknown > 0) {
		return 'unknown';
	}

	return unbounded > 0 ? 'unbounded' : undefined;
}

export function testRule(state: RunState, cell: number, rule: AcceptanceRule): RuleResult {
	const {measures, cells} = state.plan;
	const measure = measures.find(({name}) => name === measureOfRule(rule))!;
	const side = sideOf(state, cell, measure);
	let against: Side | undefined;
	if ('against' in rule) {
		const baseline = cells.findIndex(({id}) => id === rule.against);
		against = sideOf(state, baseline, measure);
	}

	const {holds, fails, value, interval, ...found} =
		'count' in rule ? testCount(rule, measure, side) : testInterval(rule, measure, side, against);
	const unknown = side.unknown + (against?.unknown ?? 0);
	const missing = doubtFromMissing(unknown, side.unbounded);
	const doubt = holds ? (missing ?? found.doubt) : undefined;
	return {
		rule,
		verdict: verdictFrom(holds && !doubt, fails),
		value,
		interval,
		eligible: side.eligible,
		excluded: side.excluded,
		unknown,
		faults: side.faults,
		doubt,
	};
}

function testCount(
	{atLeast, atMost, of}: Extract<AcceptanceRule, {count: string}>,
	measure: Measure,
	{values, eligible, excluded, unknown}: Side,
): Finding {
	const value = sum(values.flat());
	// A number with no range is taken for a tally, which no trial can lower.
	const [low, high] = rangeOf(measure) ?? [0, Number.POSITIVE_INFINITY];
	const reach = (trials: number): Interval =>
		trials === 0 ? [value, value] : [value + trials * Math.min(low, 0), value + trials * Math.max(high, 0)];
	const meets = (count: number): boolean =>
		atLeast === undefined ? count <= atMost! + slack : count >= atLeast - slack;
	// "None of 90" is not shown by none of 12.
	const isShown = eligible > 0 && (of === undefined || reach(excluded).every(end => meets(end)));
	return {
		value,
		interval: null,
		holds: meets(value),
		fails: !reach(unknown + excluded).some(end => meets(end)),
		doubt: isShown ? undefined : 'excluded',
	};
}

function testInterval(
	{above, below}: {above?: number; below?: number},
	measure: Measure,
	side: Side,
	against: Side | undefined,
): Finding {
	const isSound = ({interval, size}: Estimate): boolean =>
		interval !== null && (interval[1] - interval[0] > slack || size >= fewestAgreeing);
	const clears = ({interval}: Estimate): boolean =>
		interval !== null && (above === undefined ? interval[1] < below! - slack : interval[0] > above + slack);
	const estimate = against ? differenceOf(measure, against.values, side.values) : meanOf(measure, side.values);
	const {mean: value, interval} = estimate;
	const isWhole = side.unknown + (against?.unknown ?? 0) === 0;
	// An outage or an abort on the other side must not make this one look better.
	const isFair =
		!against ||
		against.atBest === against.values ||
		(against.atBest !== undefined && clears(differenceOf(measure, against.atBest, side.values)));
	const baselineDoubt = isFair ? undefined : 'baseline';
	return {
		value,
		interval,
		holds: clears(estimate),
		fails: isWhole && isSound(estimate) && (above === undefined ? interval![0] >= below! : interval![1] <= above),
		doubt: isSound(estimate) ? baselineDoubt : 'few',
	};
}

function meanOf(measure: Measure, values: number[][]): Estimate {
	const scored = values.filter(task => task.length > 0);
	const summary = summarizeMeasure(
		measure,
		scored.map(task => ({values: task, unscored: 0})),
	);
	return {mean: summary.mean, interval: summary.interval, size: scored.length === 1 ? summary.n : scored.length};
}

function differenceOf({type}: Measure, against: number[][], values: number[][]): Estimate {
	const pairs = values
		.map((after, task) => ({before: against[task]!, after}))
		.filter(({before, after}) => before.length > 0 && after.length > 0);
	const estimate = type === 'boolean' ? rateDifference : numberDifference;
	const difference = pairs.length === 0 ? {mean: null, interval: null} : estimate(pairs);
	return {
		...difference,
		size: pairs.length === 1 ? Math.min(pairs[0]!.before.length, pairs[0]!.after.length) : pairs.length,
	};
}
