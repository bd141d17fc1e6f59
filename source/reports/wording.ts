import type {Fault} from '../journal/events.js';
import {passes} from '../plan/measures.js';
import type {Measure, Plan} from '../plan/plan.js';
import type {Slot} from '../plan/trial-id.js';
import {missingEntries, type Coverage} from '../results/cell-summary.js';
import type {MeasureSummary} from '../results/measure-summary.js';
import {costOf, type Spend} from '../results/spend.js';
import type {Asides, RunState, Try} from '../results/state.js';
import type {Interval} from '../results/statistics.js';
import type {TaskScore} from '../results/task-scores.js';
import {formatNumber, formatPercent, formatUsd} from '../support/format.js';
import {safeLine} from '../support/safe-text.js';
import {level} from './bars.js';
import {cut, widthOf} from './fit.js';
import {paint, type Paint} from './paint.js';

export const badges: Record<Fault['kind'], string> = {
	boot: 'B', timeout: 'T', budget: '$', cancelled: 'C', process: 'P', protocol: '!', expect: 'E', unproven: 'U', indiscriminate: '=',
};

export const asideNames: Record<keyof Asides, string> = {judge: 'judges', user: 'user', memory: 'memory'};

/** How an ended trial shows, in one character. `scale` shades a number that has no range of its own. */
export function glyphOf({fault, observations}: Try, score: Measure | undefined, scale?: Interval): [glyph: string, colour: Paint] {
	if (fault) {
		return [badges[fault.kind], paint.warning];
	}

	const value = score && observations[score.name];
	const passed = passes(score, value);
	if (passed !== undefined) {
		return passed ? ['✓', paint.good] : ['✗', paint.bad];
	}

	if (!score || value === undefined) {
		return score ? ['?', paint.warning] : ['●', paint.good];
	}

	if (typeof value === 'string') {
		return [labelGlyph(score.labels!.indexOf(value)), paint.active];
	}

	return [level(Number(value), score.range ?? scale ?? [0, 0]), paint.active];
}

/** Small letters: capitals are the faults'. */
export const labelGlyph = (index: number): string => 'abcdefghijklmnopqrstuvwxyz'[index] ?? '+';

/** In a narrow column, the cell and the task each give up their middle, so that both ends of each still show. */
export function trialName({cells, tasks}: Plan, {cell, task, attempt}: Slot, width = Number.POSITIVE_INFINITY): string {
	const [wholeName, taskName] = [safeLine(cells[cell]!.id), safeLine(tasks[task]!.id)];
	const room = width - ` ·  #${attempt}`.length;
	// Every cell has the same keys: it is the values that tell them apart.
	const cellName = widthOf(wholeName + taskName) > room ? wholeName.replaceAll(/(?<=^|,)[\w.]+=(?=[^,])(?!\d|true|false)/g, '') : wholeName;
	const shownCell = cut(cellName, Math.max(Math.ceil(room / 2), room - widthOf(taskName)), 'middle');
	return `${shownCell} · ${cut(taskName, room - widthOf(shownCell), 'middle')} #${attempt}`;
}

export function valueText({type}: Measure, value: number): string {
	return type === 'boolean' ? `${formatPercent(value)}%` : formatNumber(value);
}

export function intervalText({type}: Measure, [low, high]: Interval): string {
	return type === 'boolean' ? `${formatPercent(low)}–${formatPercent(high)}%` : `${formatNumber(low)}${low < 0 ? ' to ' : '–'}${formatNumber(high)}`;
}

/** A mean of 1 over 446 trials must not read as "1 of 446". */
const meanText = (measure: Measure, mean: number): string => valueText(measure, mean).replace(/^-?\d{1,3}$/, '$&.0');

/** A score never stands without its count, nor without its bounds once a trial is unscored. */
export function scoreText(measure: Measure, {n, missing, mean, bounds, shares = {}}: Omit<MeasureSummary, 'interval'>): string {
	const [label, share] = Object.entries(shares).toSorted((a, b) => b[1] - a[1])[0] ?? [];
	const value = mean === null ? label && `${formatPercent(share!)}% ${safeLine(label)}` : meanText(measure, mean);
	const doubt = bounds ? intervalText(measure, bounds) : `${missing} unscored`;
	return `${value === undefined ? '–' : paint.strong(value)}${n + missing > 0 ? ` of ${n}` : ''}${missing > 0 ? paint.warning(` (${doubt})`) : ''}`;
}

/** Passes out of scored trials; else the mean, or the commonest label. */
export function taskScoreText({n, unscored, value, passed}: TaskScore): string {
	const doubt = unscored > 0 ? paint.warning(` +${unscored}?`) : '';
	if (value === null || passed === null) {
		return (typeof value === 'number' ? formatNumber(value) : safeLine(value ?? '–')) + doubt;
	}

	return (passed === n ? paint.good : (passed === 0 ? paint.bad : paint.plain))(`${passed}/${n}`) + doubt;
}

export function statusText({status, reason}: RunState): string {
	return `${status}${reason ? ` (${safeLine(reason)})` : ''}`;
}

export function benchText({bench, study}: Plan): string {
	return safeLine(`${bench.name} ${bench.version}${study?.phase === 'pilot' ? ' (pilot)' : ''}`);
}

export function costText(spend: Spend, pendingUsd = 0): string {
	const {knownUsd} = spend;
	if (costOf(spend) !== null) {
		return formatUsd(knownUsd + pendingUsd);
	}

	return knownUsd > 0 ? `>${formatUsd(knownUsd + pendingUsd)}` : formatUsd(null);
}

export function missingText(coverage: Coverage): string {
	return missingEntries(coverage).map(([reason, count]) => `${count} ${reason.replace('-', ' ')}`).join(', ');
}

export function observationsText({observations}: Try): string {
	return Object.entries(observations).map(([name, value]) => safeLine(`${name}=${typeof value === 'number' ? formatNumber(value) : value}`)).join(' ');
}

export function outcomeText(latest: Try): string {
	return latest.fault ? `${latest.fault.kind}: ${safeLine(latest.fault.message)}` : observationsText(latest) || 'nothing observed';
}
