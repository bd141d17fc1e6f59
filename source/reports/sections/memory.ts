import {compareCells} from '../../results/comparison.js';
import {memoryPairs} from '../../results/memory-pairs.js';
import type {RunState} from '../../results/state.js';
import {plural} from '../../support/format.js';
import {safeLine} from '../../support/safe-text.js';
import {signed} from '../comparison-text.js';
import {wrap} from '../fit.js';
import {paint} from '../paint.js';
import {heading} from './section.js';

/** One sentence for each pair of cells, on what memory changed. */
export function memoryFindings(state: RunState): string[] {
	const pairs = state.plan.measures.length > 0 ? memoryPairs(state.plan) : [];
	return pairs.map(({name, off, on}) => {
		const {measure, difference, pairedTasks, verdict, reason} = compareCells({state, cell: off}, {state, cell: on}).measures[0]!;
		const interval = difference?.interval ? ` (95% interval ${difference.interval.map(end => signed(measure, end)).join(' to ')})` : '';
		const change = difference ? `${paint.strong(signed(measure, difference.mean))}${measure.type === 'boolean' ? ' points' : ''}${interval} over ${plural(pairedTasks, 'task')}: ` : '';
		return `${pairs.length > 1 ? `${safeLine(name)}: ` : ''}${change}${verdict === 'no clear difference' ? `${verdict}; ${reason}` : `${verdict} with memory`}.`;
	});
}

export function memorySection(state: RunState, width: number): string[] {
	const findings = state.status === 'running' ? [] : memoryFindings(state);
	return findings.length > 0 ? [...heading('Memory on, against off', '', width), ...findings.flatMap(finding => wrap(finding, width))] : [];
}
