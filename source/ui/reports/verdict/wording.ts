import type {Measure, Plan} from '../../../core/plan/plan.js';
import {measureOfRule} from '../../../core/plan/study-rules.js';
import type {AcceptanceRule, StopRule} from '../../../core/plan/study.js';
import {slotOf} from '../../../core/plan/trial-id.js';
import type {RunState} from '../../../core/results/state.js';
import type {RuleResult, StudyVerdict} from '../../../core/results/verdict/rules.js';
import {plural} from '../../../support/format.js';
import {safeLine} from '../../../support/safe-text.js';
import {trialName} from '../wording.js';
import {toned, type Text} from '../text.js';

const tones = {accept: 'good', reject: 'bad', inconclusive: 'warning'} as const;
const signs = {accept: '✓', reject: '✗', inconclusive: '?'};

export const verdictMark = (verdict: StudyVerdict, text: string = verdict): Text =>
	toned(tones[verdict], `${signs[verdict]} ${text}`);

/** Keeps more than the usual three figures, at which a near miss would read as its own limit. */
function exact(measure: Measure, value: number, isDifference: boolean, figures = 4): string {
	const sign = isDifference && value > 0 ? '+' : '';
	const rounded = (number: number): number =>
		Number(number.toPrecision(Math.max(figures, Math.min(15, Math.abs(number).toFixed(0).length))));
	return measure.type === 'boolean'
		? `${sign}${rounded(value * 100)}${isDifference ? ' points' : '%'}`
		: `${sign}${rounded(value)}`;
}

const measureOf = ({measures}: Plan, rule: AcceptanceRule): Measure =>
	measures.find(({name}) => name === measureOfRule(rule))!;

export function ruleText(plan: Plan, rule: AcceptanceRule): string {
	const measure = measureOf(plan, rule);
	if ('count' in rule) {
		const limit = rule.atLeast === undefined ? `at most ${rule.atMost}` : `at least ${rule.atLeast}`;
		return safeLine(`${measure.name}: ${limit}${rule.of === undefined ? ' in all' : ` of ${rule.of}`}`);
	}

	const side = rule.above === undefined ? 'below' : 'above';
	const limit = `${side} ${exact(measure, (rule.above ?? rule.below)!, 'against' in rule, 12)}`;
	return safeLine(
		'against' in rule ? `${measure.name}: difference from ${rule.against} ${limit}` : `${measure.name}: mean ${limit}`,
	);
}

const doubts = {
	unknown: '',
	unbounded: '; the measure has no @range, so a fault has no worst value',
	excluded: '; the excluded trials could reverse that',
	few: '; too few tasks to trust an interval of no width',
	baseline: '; that rests on faults of the other cell that were not its own doing',
};

export function findingText(
	plan: Plan,
	{rule, value, interval, eligible, excluded, unknown, faults, doubt}: RuleResult,
): string {
	const shown = (number: number): string => exact(measureOf(plan, rule), number, 'against' in rule);
	let found = 'no value';
	if ('count' in rule) {
		found = String(Number(value!.toPrecision(12)));
	} else if (value !== null) {
		const ends = interval?.map(end => shown(end)).join(' to ');
		found = `${shown(value)} (${ends ? `95% interval ${ends}` : 'too few for an interval'})`;
	}

	let text = `${found} in ${plural(eligible, 'trial')}`;
	if (faults > 0) {
		text += `, counting ${plural(faults, 'fault')}`;
	}

	if (excluded > 0) {
		text += `, with ${excluded} more excluded`;
	}

	if (unknown > 0) {
		text += `, and ${unknown} unknown`;
	}

	return doubt ? text + doubts[doubt] : text;
}

export function stopRuleText({name, measure, is, above, below, fault}: StopRule): string {
	if (fault) {
		return `${name} (a ${fault} fault)`;
	}

	const limit = above === undefined ? `below ${below}` : `above ${above}`;
	return `${name} (${measure} is ${is ?? limit})`;
}

export function stopText({stop, plan}: RunState): string | undefined {
	if (!stop) {
		return undefined;
	}

	const name = trialName(plan, slotOf(stop.trial, plan)!);
	return `Stopped by the rule "${safeLine(stop.rule)}", in trial ${stop.trial} (${name}).`;
}
