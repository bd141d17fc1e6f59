import type {Measure} from '../../plan/plan.js';
import {measureOfRule} from '../../plan/study-rules.js';
import type {AcceptanceRule} from '../../plan/study.js';
import {numberDifference, rateDifference} from '../difference.js';
import {rangeOf, summarizeMeasure, valuesByTask} from '../measure-summary.js';
import {trialsOf, type RunState} from '../state.js';
import {sum, type Interval} from '../statistics.js';
import {standingOfFault} from './denominator.js';

export type StudyVerdict = 'accept' | 'reject' | 'inconclusive';

/** `value` is the count, the mean or the difference. `unknown` counts the trials that have no value yet, and are not excluded; `faults`, the eligible ones that are faults. */
export type RuleResult = {rule: AcceptanceRule; verdict: StudyVerdict; value: number | null; interval: Interval | null; eligible: number; unknown: number; faults: number};

// Fewer tasks than this agree by chance more than one time in twenty, and an interval of no width would then be false.
const fewestAgreeing = 6;
// For the rounding of floats.
const slack = 1e-9;

export function testRule(state: RunState, cell: number, rule: AcceptanceRule): RuleResult {
	const {measures, cells, tasks, settings: {trials}} = state.plan;
	const measure = measures.find(({name}) => name === measureOfRule(rule))!;
	const sideOf = (index: number) => {
		const byTask = valuesByTask(state, index, measure);
		const values = byTask.map(task => task.values.map(Number));
		const [eligible, excluded] = [sum(values.map(task => task.length)), sum(byTask.map(task => task.excluded ?? 0))];
		return {
			values, eligible, excluded, unknown: (tasks.length * trials) - eligible - excluded,
		};
	};

	const {values, eligible, excluded, unknown} = sideOf(cell);
	const faults = trialsOf(state, cell).filter(({latest}) => latest.fault && typeof standingOfFault(state, measure, latest) === 'object').length;
	if ('count' in rule) {
		const value = sum(values.flat());
		const reach = unknown + excluded === 0 ? value : value + ((unknown + excluded) * (rangeOf(measure)?.[1] ?? Number.POSITIVE_INFINITY));
		const [holds, fails] = rule.atLeast === undefined
			? [value <= rule.atMost! + slack, value > rule.atMost! + slack]
			: [value >= rule.atLeast - slack, reach < rule.atLeast - slack];
		return {
			rule, verdict: verdictFrom(holds && unknown === 0 && eligible > 0, fails), value, interval: null, eligible, unknown, faults,
		};
	}

	const against = 'against' in rule ? sideOf(cells.findIndex(({id}) => id === rule.against)) : undefined;
	const {mean: value, interval, size} = against ? differenceOf(measure, against.values, values) : meanOf(measure, values);
	const missing = unknown + (against?.unknown ?? 0);
	const isSound = interval !== null && missing === 0 && (interval[1] - interval[0] > slack || size >= fewestAgreeing);
	const [low, high] = isSound ? interval : [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
	const verdict = rule.above === undefined ? verdictFrom(high < rule.below! - slack, low >= rule.below!) : verdictFrom(low > rule.above + slack, high <= rule.above);
	return {
		rule, verdict, value, interval, eligible, unknown: missing, faults,
	};
}

export const verdictFrom = (holds: boolean, fails: boolean): StudyVerdict => fails ? 'reject' : (holds ? 'accept' : 'inconclusive');

type Estimate = {mean: number | null; interval: Interval | null; size: number};

function meanOf(measure: Measure, values: number[][]): Estimate {
	const scored = values.filter(task => task.length > 0);
	const summary = summarizeMeasure(measure, scored.map(task => ({values: task, unscored: 0})));
	return {mean: summary.mean, interval: summary.interval, size: scored.length === 1 ? summary.n : scored.length};
}

function differenceOf({type}: Measure, against: number[][], values: number[][]): Estimate {
	const pairs = values.map((after, task) => ({before: against[task]!, after})).filter(({before, after}) => before.length > 0 && after.length > 0);
	const difference = pairs.length === 0 ? {mean: null, interval: null} : (type === 'boolean' ? rateDifference : numberDifference)(pairs);
	return {...difference, size: pairs.length === 1 ? Math.min(pairs[0]!.before.length, pairs[0]!.after.length) : pairs.length};
}
