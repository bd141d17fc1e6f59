import type {PhrasingContent, RootContent} from 'mdast';
import {gfmToMarkdown} from 'mdast-util-gfm';
import {toMarkdown} from 'mdast-util-to-markdown';
import type {Comparison} from '../../results/comparison.js';
import {testGates} from '../../results/gates.js';
import type {RunState} from '../../results/state.js';
import {safeLine, safeText} from '../../support/safe-text.js';
import {
	comparisonCaveats, costChangeText, flippedColumns, flippedNote, measureFacts, sideText, verdictText,
} from '../comparison-text.js';
import {coverageText, unscoredLines} from '../sections/coverage.js';
import {measureColumns, measureNotes} from '../sections/measure.js';
import {physicsColumns} from '../sections/physics.js';
import {caveats, gateText} from '../sections/small-print.js';
import {endingText} from '../summary.js';
import type {Column} from '../table.js';
import {benchText} from '../wording.js';

// Everything is a text node, which the library escapes: no name or message can become markup.
const text = (value: string): PhrasingContent[] => [{type: 'text', value: safeLine(value)}];
const heading = (depth: 2 | 3, value: string): RootContent => ({type: 'heading', depth, children: text(value)});
const paragraph = (value: string): RootContent[] => value ? [{type: 'paragraph', children: text(value)}] : [];

function list(items: string[]): RootContent[] {
	return items.length > 0 ? [{type: 'list', spread: false, children: items.map(item => ({type: 'listItem', children: [{type: 'paragraph', children: text(item)}]}))}] : [];
}

function table(all: Column[]): RootContent {
	const columns = all.filter(({isChart}) => !isChart);
	const rows = [columns.map(({title}) => title), ...columns[0]!.cells.map((_, row) => columns.map(({cells}) => cells[row]!))];
	return {
		type: 'table',
		align: columns.map(({align}) => align ?? null),
		children: rows.map(cells => ({type: 'tableRow', children: cells.map(cell => ({type: 'tableCell', children: text(cell)}))})),
	};
}

const documentOf = (children: RootContent[]): string => toMarkdown({type: 'root', children}, {bullet: '-', extensions: [gfmToMarkdown()]});

export function resultMarkdown(state: RunState): string {
	const unscored = unscoredLines(state, Number.POSITIVE_INFINITY);
	return documentOf([
		heading(2, benchText(state.plan)),
		...paragraph(`Run ${state.id}, ${endingText(state)}. ${coverageText(state)}`),
		...list(testGates(state).map(gate => gateText(state, gate))),
		...state.plan.measures.flatMap(measure => [heading(3, measure.name), ...paragraph(measureNotes(measure)), table(measureColumns(state, measure, 21))]),
		heading(3, 'Cost and time'),
		table(physicsColumns(state)),
		// As code, where a fault's message cannot link to anything or mention anyone.
		...(unscored.length > 0 ? [heading(3, 'Unscored'), {type: 'code' as const, value: safeText(unscored.join('\n'))}] : []),
		...caveats(state).flatMap(caveat => paragraph(caveat)),
	]);
}

export function comparisonMarkdown(comparison: Comparison, leftOut: string[] = []): string {
	return documentOf([
		heading(2, 'B against A'),
		...list([`A: ${sideText(comparison.a)}`, `B: ${sideText(comparison.b)}`]),
		...comparison.measures.flatMap(measure => [heading(3, `${measure.measure.name}: ${verdictText(measure)}`), ...list(measureFacts(measure))]),
		heading(3, 'Cost'),
		...paragraph(costChangeText(comparison)),
		...(comparison.flipped.length > 0 ? [heading(3, 'Tasks that flipped'), ...paragraph(flippedNote(comparison)), table(flippedColumns(comparison))] : []),
		...[...comparisonCaveats(comparison), ...leftOut].flatMap(caveat => paragraph(caveat)),
	]);
}
