import {runCoverage, summarizeCell} from '../results/cell-summary.js';
import {scoredCount} from '../results/exit-code.js';
import {testGates} from '../results/gates.js';
import {
	elapsedMs, mayRedo, ranUnsandboxed, type RunState, type Trial,
} from '../results/state.js';
import {costOf} from '../results/spend.js';
import {quantile, sum} from '../results/statistics.js';
import {
	formatClock, formatDuration, formatTokens, formatUsd, plural,
} from '../support/format.js';
import {safeLine} from '../support/safe-text.js';
import {cut, wrap} from './fit.js';
import {cellColumn, measureSection} from './measure-section.js';
import {paint} from './paint.js';
import {table, type Column} from './table.js';
import {
	badges, costText, missingText, valueText,
} from './wording.js';

const mostFaultLines = 12;

export function statusText({status, reason}: RunState): string {
	return `${status}${reason ? ` (${safeLine(reason)})` : ''}`;
}

/** A run's whole result, for the scrollback and for `result`. */
export function summaryLines(state: RunState, width: number, resumeCommand: string): string[] {
	const {bench} = state.plan;
	const status = `${statusText(state)} ${state.status === 'finished' ? 'in' : 'after'} ${formatClock(elapsedMs(state, Date.now()))}`;
	const colour = state.status === 'finished' ? paint.good : paint.warning;
	const lines = [
		...wrap(`${paint.strong(safeLine(`${bench.name} ${bench.version}`))}  ${colour(status)}  ${paint.faint(`run ${safeLine(state.id)}`)}`, width),
		...resultLines(state, width),
	];
	return isResumable(state) ? [...lines, '', `To go on: ${paint.strong(resumeCommand)}${state.budgetSpent ? ' --budget <a larger total>' : ''}`] : lines;
}

export function resultLines(state: RunState, width: number): string[] {
	const sections = [
		wrap(coverageText(state), width),
		...state.plan.measures.map(measure => measureSection(state, measure, width)),
		physicsSection(state, width),
		faultSection(state, width),
		gateSection(state).flatMap(line => wrap(line, width)),
		caveats(state).flatMap(caveat => wrap(paint.faint(caveat), width)),
	];
	return sections.filter(section => section.length > 0).flatMap((section, index) => index === 0 ? section : ['', ...section]).map(line => cut(line, width));
}

const trialsOf = (state: RunState, cell: number): Trial[] => state.cells[cell]!.trials.filter(trial => trial !== undefined);

function isResumable(state: RunState): boolean {
	return state.status !== 'running' && (runCoverage(state).missing['not-started'] !== undefined || state.cells.some((_, cell) => trialsOf(state, cell).some(trial => mayRedo(trial))));
}

function coverageText(state: RunState): string {
	const coverage = runCoverage(state);
	const scored = sum(state.cells.map((_, cell) => scoredCount(state, cell)));
	const reasons = [missingText(coverage), coverage.completed > scored && `${coverage.completed - scored} never observed the score`].filter(Boolean).join(', ');
	const counts = `${scored} of ${plural(coverage.expected, 'trial')} ${state.plan.measures.length > 0 ? 'scored' : 'completed'}${reasons && ` (${reasons})`}.`;
	const {totalUsd} = state.plan.settings.budget;
	const spent = costOf(state.spend) === null && state.spend.knownUsd === 0 ? 'Cost unknown.' : `Spent ${costText(state.spend)}${totalUsd === undefined ? '' : ` of ${formatUsd(totalUsd)}`}.`;
	return `${state.status === 'finished' ? '' : paint.warning('Partial result: ')}${counts} ${spent}`;
}

function physicsSection(state: RunState, width: number): string[] {
	const column = (title: string, cellOf: (cell: RunState['cells'][number], index: number) => string, dropRank?: number): Column => ({
		title, cells: state.cells.map((cell, index) => cellOf(cell, index)), align: 'right', dropRank,
	});
	const ended = (cell: number): Trial[] => trialsOf(state, cell).filter(({latest}) => latest.status !== 'running');
	const durations = (cell: number): number[] => ended(cell).map(({latest}) => latest.durationMs).toSorted((a, b) => a - b);
	return table([
		cellColumn(state),
		column('cost', ({spend}) => costText(spend)),
		...(state.cells.some(({judgeSpend}) => judgeSpend.calls > 0) ? [column('judges', ({judgeSpend}) => costText(judgeSpend))] : []),
		column('tokens in', ({spend}) => formatTokens(spend.input)),
		column('out', ({spend}) => formatTokens(spend.output)),
		column('median time', (_, cell) => durations(cell).length === 0 ? '–' : formatDuration(quantile(durations(cell), 0.5)), 1),
		column('calls', ({spend}) => String(spend.calls), 2),
		column('tool calls', ({spend}) => String(spend.toolCalls), 4),
		column('errors', ({spend}, cell) => String(spend.failedCalls + sum(ended(cell).map(({latest}) => latest.toolErrors))), 3),
	], width);
}

function faultSection(state: RunState, width: number): string[] {
	const lines = state.plan.cells.flatMap(({id}, cell) => {
		const counts = new Map<string, {badge: string; count: number}>();
		for (const {latest: {fault}} of trialsOf(state, cell)) {
			if (fault) {
				const text = `${fault.kind}: ${safeLine(fault.message).slice(0, 600)}`;
				counts.set(text, {badge: badges[fault.kind], count: (counts.get(text)?.count ?? 0) + 1});
			}
		}

		const neverStarted = state.cells[cell]!.stoppedBecause === undefined ? 0 : summarizeCell(state, cell).coverage.missing['not-started'];
		return [
			...[...counts].map(([text, {badge, count}]) => ({count, line: `${paint.warning(badge)} ${safeLine(id)} ×${count}  ${text}`})),
			...(neverStarted ? [{count: neverStarted, line: `· ${safeLine(id)} ×${neverStarted}  not started: the cell stopped at that fault.`}] : []),
		];
	});
	const rest = sum(lines.slice(mostFaultLines).map(({count}) => count));
	return lines.length === 0
		? []
		: [
			paint.strong('Unscored'),
			...lines.slice(0, mostFaultLines).flatMap(({line}) => wrap(line, width - 2).map((part, index) => index === 0 ? part : `  ${part}`)),
			...(rest > 0 ? [paint.faint(`and ${rest} more, in "trialgrid result --json"`)] : []),
		];
}

function gateSection(state: RunState): string[] {
	return testGates(state).map(({holds, cell, measure: name, side, value, tested}) => {
		const measure = state.plan.measures.find(candidate => candidate.name === name)!;
		const found = tested === null ? 'unknown while trials are unscored' : `${valueText(measure, tested)} at worst`;
		return `${holds ? paint.good('✓ gate holds') : paint.bad('✗ gate fails')}  ${safeLine(cell)}: ${safeLine(name)} at ${side === 'min' ? 'least' : 'most'} ${valueText(measure, value)}; it is ${found}.`;
	});
}

function caveats(state: RunState): string[] {
	const {spend, plan} = state;
	const hasBounds = state.cells.some((_, cell) => Object.values(summarizeCell(state, cell).measures).some(({missing, bounds}) => missing > 0 && bounds));
	return [
		hasBounds && 'Bounds: the score if every unscored trial had failed, and if every one had passed.',
		spend.unpricedCalls > 0 && `${plural(spend.unpricedCalls, 'call')} had no price or no token count, so the cost is unknown.`,
		spend.unseenAgents > 0 && `In ${plural(spend.unseenAgents, 'trial')} the agent could call models without passing the meter, so the cost is unknown and no budget covers it.`,
		spend.unsettledUsd > 0 && `Calls that were cut off may have cost up to ${formatUsd(spend.unsettledUsd)} more.`,
		plan.cells.some(({engine}) => engine?.provider === 'mock') && 'Mock\'s prices are pretend.',
		ranUnsandboxed(state) && paint.warning('No sandbox: the agent could reach the fixtures, your files and the network.'),
	].filter(caveat => caveat !== false);
}
