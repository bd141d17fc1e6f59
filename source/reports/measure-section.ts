import type {Measure} from '../plan/plan.js';
import {summarizeCell} from '../results/cell-summary.js';
import {rangeOf, type MeasureSummary} from '../results/measure-summary.js';
import type {RunState} from '../results/state.js';
import type {Interval} from '../results/statistics.js';
import {formatNumber, formatPercent} from '../support/format.js';
import {safeLine} from '../support/safe-text.js';
import {whisker} from './bars.js';
import {paint} from './paint.js';
import {table, type Column} from './table.js';
import {intervalText, labelGlyph, valueText} from './wording.js';

export const cellColumn = ({plan}: RunState): Column => ({title: 'cell', cells: plan.cells.map(({id}) => safeLine(id))});

/** One measure across the cells, drawn as its type asks. It never names a winner. */
export function measureSection(state: RunState, measure: Measure, width: number): string[] {
	const summaries = state.cells.map((_, index) => summarizeCell(state, index).measures[measure.name]!);
	const column = (title: string, cellOf: (summary: MeasureSummary) => string | undefined, dropRank?: number): Column => ({
		title, cells: summaries.map(summary => cellOf(summary) ?? '–'), align: 'right', dropRank,
	});
	const scored = column('scored', ({n, missing}) => (missing > 0 ? paint.warning : paint.plain)(`${n} of ${n + missing}`));
	const notes = [measure.description, measure.unit && `In ${measure.unit}.`, measure.objective === 'minimize' && 'Lower is better.'].filter(Boolean).join(' ');
	const heading = `${paint.strong(safeLine(measure.name))}  ${paint.faint(safeLine(notes))}`.trimEnd();
	if (measure.type === 'label') {
		const shares = measure.labels!.map((label, index) => column(
			`${labelGlyph(index)}: ${safeLine(label)}`,
			({counts, shares}) => shares![label] === undefined ? undefined : `${counts![label]} (${formatPercent(shares![label])}%)`,
		));
		return [heading, ...table([cellColumn(state), scored, ...shares], width)];
	}

	const scale = rangeOf(measure) ?? scaleOf(summaries);
	const chartWidth = width >= 110 && Number.isFinite(width) ? 31 : 15;
	const number = (value: number | undefined): string | undefined => value === undefined ? undefined : formatNumber(value);
	return [heading, ...table([
		cellColumn(state),
		column(measure.type === 'boolean' ? 'rate' : 'mean', ({mean}) => mean === null ? undefined : paint.strong(valueText(measure, mean))),
		column('', ({mean, interval}) => mean === null ? '' : whisker(mean, interval, scale, chartWidth), 1),
		column('95% interval', ({interval}) => interval ? intervalText(measure, interval) : undefined),
		scored,
		...(summaries.some(({missing, bounds}) => missing > 0 && bounds)
			? [column('bounds', ({missing, bounds}) => missing > 0 && bounds ? paint.warning(intervalText(measure, bounds)) : '')]
			: []),
		...(measure.type === 'number'
			? [
				column('median', ({median}) => number(median), 2),
				column('p95', ({p95}) => number(p95), 3),
				column('range', ({min, max}) => min === undefined ? undefined : intervalText(measure, [min, max!]), 4),
			]
			: []),
	], width)];
}

function scaleOf(summaries: MeasureSummary[]): Interval {
	const points = summaries.flatMap(({mean, interval}) => interval ?? (mean === null ? [] : [mean]));
	return [Math.min(...points), Math.max(...points)];
}
