import type {Measure} from '../../core/plan/plan.js';
import type {Comparison, MeasureComparison, SideFacts} from '../../core/results/comparison.js';
import type {Difference} from '../../core/results/difference.js';
import {confidenceOf} from '../../core/results/statistics.js';
import {formatNumber, formatPercent, plural, usdFormatFor} from '../../support/format.js';
import {safeLine} from '../../support/safe-text.js';
import {scoreText, taskScoreText} from './score-text.js';
import {heading, list, only, paragraph, table, type Section} from './blocks.js';
import {comparisonCharts} from './comparison-charts.js';
import {faint, strong, toned, warning, type Text} from './text.js';
import {failedOnlyText, refusedText, taskChangeLines} from './wording.js';

const mostFlippedShown = 30;

export function comparisonReport(comparison: Comparison): Section[] {
	return [
		sidesSection(comparison),
		tasksSection(comparison),
		...comparison.measures.map(measure => measureSection(measure)),
		costSection(comparison),
		flippedSection(comparison),
		caveats(comparison).map(caveat => paragraph(warning(caveat))),
	];
}

function sidesSection({a, b}: Comparison): Section {
	const sides = Object.entries({A: sideText(a), B: sideText(b)});
	return [
		only('markdown', {kind: 'heading', level: 2, text: 'B against A'}),
		only('markdown', list(sides.map(([name, text]) => [name, ': ', text]))),
		only('terminal', list(sides.map(([name, text]) => [toned('key', name), '  ', text]))),
	];
}

function tasksSection({tasks}: Comparison): Section {
	const lines = taskChangeLines(tasks);
	const opening = warning(`The two had different tasks. This compares the ${plural(tasks.shared, 'task')} in both.`);
	return lines.length === 0 ? [] : [paragraph(opening), list(lines, 'block')];
}

function sideText({cell, run, version, status, isPilot, refusedTasks}: SideFacts): Text {
	const origin = safeLine(`${version}, ${isPilot ? 'pilot run' : 'run'} ${run}`);
	const notes = [status !== 'finished' && status, refusedTasks && refusedText(refusedTasks)].filter(Boolean);
	return [strong(safeLine(cell)), '  ', faint(origin), notes.length > 0 ? warning(` (${notes.join(', ')})`) : ''];
}

function measureSection(compared: MeasureComparison): Section {
	const {measure, a, b, difference, pairedTasks, droppedTasks} = compared;
	const objective = measure.objective === 'minimize' ? '; lower is better' : '';
	const facts: Text[] = [['A ', scoreText(measure, a), ' → B ', scoreText(measure, b), objective]];
	if (difference) {
		const dropped = droppedTasks > 0 ? `; ${droppedTasks} dropped, unscored on a side` : '';
		facts.push(['B − A: ', differenceText(measure, difference), ` over ${plural(pairedTasks, 'task')}${dropped}`]);
	}

	return [
		{kind: 'heading', text: safeLine(measure.name), finding: verdictText(compared)},
		list(facts, 'block'),
		...comparisonCharts(compared).map(chart => only('html', chart)),
	];
}

function verdictText({verdict, reason}: MeasureComparison): Text {
	if (verdict === 'no clear difference') {
		return [warning(verdict), `: ${reason}`];
	}

	return strong(toned(verdict === 'better' ? 'good' : 'bad', `B is ${verdict}`));
}

export function differenceText(measure: Measure, {mean, interval, z}: Difference): Text {
	const level = z === undefined ? '95' : levelText(z);
	const doubt = interval ? ` (${level}% interval ${interval.map(end => signed(measure, end)).join(' to ')})` : '';
	return [strong(signed(measure, mean)), measure.type === 'boolean' ? ' points' : '', doubt];
}

/** A percentage with as many decimals as it takes to fall short of 100. */
function levelText(z: number): string {
	const doubt = Number(((1 - confidenceOf(z)) * 100).toPrecision(1));
	return String(Number((100 - doubt).toFixed(6)));
}

function signed({type}: Measure, value: number): string {
	const sign = value < 0 ? '-' : '+';
	const format = type === 'boolean' ? formatPercent : formatNumber;
	return sign + format(Math.abs(value));
}

function costSection({a, b}: Comparison): Section {
	const [before, after] = [a.costPerTrialUsd, b.costPerTrialUsd];
	const [each, all] = [usdFormatFor([before, after]), usdFormatFor([a.costUsd, b.costUsd])];
	let perTrial = `A ${each(before)} → B ${each(after)} a trial`;
	if (before && after !== null) {
		perTrial += ` (${after < before ? '-' : '+'}${formatPercent(Math.abs(after / before - 1))}%)`;
	}

	const note = `${perTrial}; ${all(a.costUsd)} → ${all(b.costUsd)} in all`;
	return [
		only('terminal', {kind: 'heading', text: 'cost', note}),
		only('markdown', {kind: 'heading', text: 'Cost', note}),
	];
}

function flippedSection({flipped, measures}: Comparison): Section {
	if (flipped.length === 0) {
		return [];
	}

	const shown = flipped.slice(0, mostFlippedShown);
	const limit = flipped.length > mostFlippedShown ? `; the ${mostFlippedShown} widest changes are shown` : '';
	return [
		heading('Tasks that flipped', `${plural(flipped.length, 'task')}${limit}.`),
		table([
			{title: 'task', cells: shown.map(({task}) => safeLine(task))},
			{title: 'A', cells: shown.map(({a}) => taskScoreText(a))},
			{title: 'B', cells: shown.map(({b}) => taskScoreText(b))},
			{title: '', cells: shown.map(change => directionText(change, measures[0]!.measure))},
		]),
	];
}

function directionText({a, b}: Comparison['flipped'][number], {objective}: Measure): Text {
	if (typeof a.value === 'string') {
		return '';
	}

	const hasRisen = Number(b.value) > Number(a.value);
	const isBetterValue = objective === 'minimize' ? !hasRisen : hasRisen;
	const isGain = a.passed === null ? isBetterValue : b.passed! / b.n > a.passed / a.n;
	return isGain ? toned('good', '▲ gained') : toned('bad', '▼ lost');
}

function caveats({a, b, measures, unlikeSettings, sameTrials, unsharedMeasures}: Comparison): string[] {
	const notes = Object.entries({A: a, B: b})
		.filter(([, side]) => !side.isWhole)
		.map(
			([name]) =>
				`${name} is incomplete: it is still going, was interrupted, or has trials that broke or never started.`,
		);
	if (measures.some(({difference}) => difference?.z !== undefined)) {
		notes.push('From a race: only what both sides needed is compared, by an interval that pays for its looks.');
	}

	if (sameTrials > 0) {
		notes.push(`The two have ${plural(sameTrials, 'trial')} in common, by reuse. No trial is set against itself.`);
	}

	if (unsharedMeasures.length > 0) {
		notes.push(`Not measured alike in both, and so not compared: ${safeLine(unsharedMeasures.join(', '))}.`);
	}

	if (b.failedIn !== undefined) {
		notes.push(failedOnlyText(b.failedIn));
	}

	if (a.isPilot || b.isPilot) {
		notes.push('This is a pilot, and decides nothing.');
	}

	if (unlikeSettings.length > 0) {
		notes.push(`The two did not have the same ${unlikeSettings.join(' or ')}.`);
	}

	return notes;
}
