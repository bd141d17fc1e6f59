import type {CellDigest} from '../../core/results/digest.js';
import {groupRuns, trendsOf, type History, type PastRun} from '../../core/results/history.js';
import {regradeAdvice} from '../../core/results/state.js';
import {rangeOf} from '../../core/results/measure-summary.js';
import {plural, usdFormatFor} from '../../support/format.js';
import {safeLine} from '../../support/safe-text.js';
import {intervalText, scoreText, valueText} from './score-text.js';
import {verdictMark} from './verdict/wording.js';
import {oneLine, paragraph, table, type Heading, type Section, type Table, type TextColumn} from './blocks.js';
import {faint, joined, plainText, strong, toned, warning, type Text} from './text.js';
import {refusedText, taskChangeLines} from './wording.js';

export type HistoryRow = {run: PastRun; cell: number};

const mostTrendPoints = 24;

/** The table of runs, oldest first, and the sections that follow it. */
export function historyReport({runs, older}: History): {runs: Table; sections: Section[]} {
	const sections = groupRuns(runs)
		.toReversed()
		.map((group): Section => {
			const trends = trendTable(group);
			const left = leftOutOf(group[0]!).map(line => paragraph(faint(line)));
			return trends ? [groupHeading(group[0]!), trends, ...left] : [];
		});
	const changedVersions = new Set(runs.filter(({edition}) => edition !== null).map(({version}) => version));
	sections.push([...changedVersions].map(version => oneLine(warning(editionWarning(version)))));
	const newer = runs.filter(run => !run.isOfFirstRelease);
	const regraded = new Set(newer.flatMap(({cells}) => cells.flatMap(({paidBy}) => paidBy)));
	const old = runs.find(run => run.isOfFirstRelease && !regraded.has(run.id));
	if (old && newer.length > 0) {
		sections.push([paragraph(faint(regradeAdvice(safeLine(old.id))))]);
	}

	if (older > 0) {
		sections.push([oneLine(faint(`${plural(older, 'older run')}: trialgrid history ${runs.length + older}`))]);
	}

	return {runs: runsTable(rowsOf(runs.toReversed())), sections};
}

export const rowsOf = (runs: PastRun[]): HistoryRow[] => runs.flatMap(run => run.cells.map((_, cell) => ({run, cell})));

/** The time is given in the reader's own time zone. */
export function whenText(time: number): string {
	const date = new Date(time);
	const [month, day, hour, minute] = [date.getMonth() + 1, date.getDate(), date.getHours(), date.getMinutes()].map(
		part => String(part).padStart(2, '0'),
	);
	return `${date.getFullYear()}-${month}-${day} ${hour}:${minute}`;
}

export function runsTable(rows: HistoryRow[]): Table {
	const column = (
		title: string,
		cellOf: (cell: CellDigest, run: PastRun) => Text,
		align: TextColumn['align'] = 'right',
	): TextColumn => ({title, cells: rows.map(({run, cell}) => cellOf(run.cells[cell]!, run)), align});
	const formatUsd = usdFormatFor(rows.map(({run, cell}) => run.cells[cell]!.knownUsd));
	const optional = [
		column('bounds', ({unscored, bounds}, {measure}) =>
			unscored > 0 && bounds ? warning(intervalText(measure!, bounds)) : '',
		),
		column('note', (cell, run) => noteOf(run, cell), 'left'),
	];
	return table([
		column('when', (_, {startedAt}) => whenText(startedAt), 'left'),
		column('agent', ({id}) => safeLine(id), 'left'),
		column('suite', (_, {version}) => safeLine(version), 'left'),
		column('score', (cell, run) => scoreCell(run, cell)),
		column('pass', ({pass}) => String(pass ?? '–')),
		column('fail', ({fail}) => String(fail ?? '–')),
		column('unscored', ({unscored}) => toned(unscored > 0 ? 'warning' : 'plain', String(unscored))),
		column('turns', ({turns}) => String(turns)),
		column('cost', ({costUsd, knownUsd}) =>
			costUsd === null && knownUsd > 0 ? `>${formatUsd(knownUsd)}` : formatUsd(costUsd),
		),
		...optional.filter(({cells}) => plainText(cells) !== ''),
	]);
}

function scoreCell({measure}: PastRun, cell: CellDigest): Text {
	if (cell.score !== null) {
		return strong(valueText(measure!, cell.score));
	}

	return measure?.type === 'label' ? scoreText(measure, summaryOf(cell)) : '–';
}

export function summaryOf({scored, unscored, score, bounds, shares}: CellDigest): Parameters<typeof scoreText>[1] {
	return {n: scored, missing: unscored, mean: score, bounds, shares: shares ?? undefined};
}

export const statusOf = ({status, isPaused}: PastRun): string => (isPaused ? 'paused' : status);

function noteOf(run: PastRun, {decision, stoppedEarly, reused}: CellDigest): Text {
	const {edition, choiceHash, tasks, phase} = run;
	const status = statusOf(run);
	const notes: Text[] = [];
	if (phase === 'pilot') {
		notes.push(warning(phase));
	}

	if (run.failedIn !== null) {
		notes.push(warning('failed only'));
	}

	if (decision) {
		notes.push(verdictMark(decision));
	}

	if (reused) {
		notes.push(`${reused.trials} reused`);
	}

	if (stoppedEarly) {
		notes.push(warning(`${stoppedEarly} early`));
	}

	if (status !== 'finished') {
		notes.push(toned(status === 'running' ? 'active' : 'warning', status));
	}

	if (choiceHash !== null) {
		notes.push(plural(tasks, 'chosen task'));
	}

	if (run.refusedTasks) {
		notes.push(warning(refusedText(run.refusedTasks)));
	}

	if (edition !== null) {
		notes.push(warning(`task set ${edition}`));
	}

	return joined(notes, ', ');
}

export function groupHeading(run: PastRun): Heading {
	const {bench, version, tasks, choiceHash, edition, phase} = run;
	const name = phase === null ? `${bench} ${version}` : `${bench} ${version} (${phase})`;
	const size = faint(plural(tasks, choiceHash === null ? 'task' : 'chosen task'));
	let note: Text = edition === null ? size : [warning(`! task set ${edition}`), '  ', size];
	if (run.sharing) {
		note = faint(`trend of ${plural(run.sharing.tasks, 'shared task')}`);
	} else if (run.failedIn !== null) {
		note = warning('failed tasks only, in no trend');
	}

	return {kind: 'heading', text: safeLine(name), note, isOneLine: true};
}

/** Names the tasks that are in only some runs of this run's group, and so not in its trend. */
export const leftOutOf = ({sharing}: PastRun): string[] => (sharing ? taskChangeLines(sharing) : []);

export const editionWarning = (version: string): string =>
	`The tasks changed while the version stayed ${safeLine(version)}: a trend has only shared ones.`;

/** Has a row for each cell that was scored in more than one run of the group. */
function trendTable(group: PastRun[]): Table | undefined {
	const {measure} = group[0]!;
	const trends = trendsOf(group)
		.filter(({points}) => points.length > 1)
		.map(({cell, points}) => ({cell, points: points.slice(-mostTrendPoints)}));
	if (!measure || trends.length === 0) {
		return undefined;
	}

	const scores = trends.flatMap(({points}) => points.map(({score}) => score!));
	const scale = rangeOf(measure) ?? [Math.min(...scores), Math.max(...scores)];
	const rows = trends.map(({points}) => points.map(({score, unscored}) => ({score: score!, isPartial: unscored > 0})));
	return table([
		{title: 'trend', cells: trends.map(({cell}) => safeLine(cell))},
		{chart: {kind: 'trends', scale, isRate: measure.type === 'boolean', rows}},
		{title: 'from', cells: trends.map(({points}) => scoreText(measure, summaryOf(points[0]!))), dropRank: 1},
		{title: 'latest', cells: trends.map(({points}) => scoreText(measure, summaryOf(points.at(-1)!)))},
		{
			title: '',
			cells: trends.map(({points}) => (new Set(points.map(({hash}) => hash)).size > 1 ? faint('cell changed') : '')),
			dropRank: 2,
		},
	]);
}
