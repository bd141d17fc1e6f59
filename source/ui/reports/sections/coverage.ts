import {
	missingEntries,
	runCoverage,
	scoredCount,
	summarizeCell,
	type Coverage,
} from '../../../core/results/cell-summary.js';
import {reusedTrials} from '../../../core/replay/reused.js';
import {costOf} from '../../../core/results/spend.js';
import {trialsOf, type RunState} from '../../../core/results/state.js';
import {clip} from '../../../support/clip.js';
import {formatCount, formatUsd, plural} from '../../../support/format.js';
import {sum} from '../../../support/numbers.js';
import {safeLine} from '../../../support/safe-text.js';
import {badges} from '../glyphs.js';
import {cellColumn, costText, missingText, refusedText, whyUnscored} from '../wording.js';
import {heading, table, type Section, type Share} from '../blocks.js';
import {faint, warning, type Text} from '../text.js';

const mostReasons = 12;
const mostTrialsNamed = 8;

function reasonsText(coverage: Coverage, scored: number): string {
	return [
		missingText(coverage),
		coverage.completed > scored && `${coverage.completed - scored} never observed the score`,
	]
		.filter(Boolean)
		.join(', ');
}

/** The sentence that every report opens with. */
export function coverageText(state: RunState): Text {
	const coverage = runCoverage(state);
	const scored = sum(state.cells.map((_, cell) => scoredCount(state, cell)));
	const reasons = reasonsText(coverage, scored);
	const verb = state.plan.measures.length > 0 ? 'scored' : 'completed';
	const why = reasons ? ` (${reasons})` : '';
	const counts = `${formatCount(scored)} of ${plural(coverage.expected, 'trial')}`;
	const spared = coverage.notNeeded ? `; ${formatCount(coverage.notNeeded)} more not needed` : '';
	const sentences = `${counts} ${verb}${why}${spared}${refusedPart(state)}. ${spendText(state)}${reuseText(state)}`;
	return state.status === 'finished' ? sentences : [warning('Partial result: '), sentences];
}

/** The count of trials leaves out these tasks, and would read as the whole set without them. */
export function refusedPart({plan: {harbor}}: RunState): string {
	return harbor?.refused.length ? `; ${refusedText(harbor.refused.length)}` : '';
}

function spendText({spend, plan}: RunState): string {
	if (costOf(spend) === null && spend.knownUsd === 0) {
		return 'Cost unknown.';
	}

	const {totalUsd} = plan.settings.budget;
	const budget = totalUsd === undefined ? '' : ` of ${formatUsd(totalUsd)}`;
	return `Spent ${costText(spend)}${budget}.`;
}

function reuseText(state: RunState): string {
	const trials = reusedTrials(state);
	if (trials.length === 0) {
		return '';
	}

	const runs = [...new Set(trials.map(({latest}) => latest.reused!.from))];
	const from = runs.length === 1 ? `run ${safeLine(runs[0]!)}` : plural(runs.length, 'run');
	const {reusedSpend} = state;
	const paid = costOf(reusedSpend) === null && reusedSpend.knownUsd === 0 ? 'an unknown sum' : costText(reusedSpend);
	return ` Reused ${plural(trials.length, 'trial')}, for which ${from} paid ${paid}.`;
}

/** A run in which every trial was scored has no such section. */
export function coverageSection(state: RunState): Section {
	const cells = state.cells.map((_, cell) => ({
		...summarizeCell(state, cell).coverage,
		scored: scoredCount(state, cell),
	}));
	if (cells.every(({scored, expected}) => scored === expected)) {
		return [];
	}

	return [
		heading('Coverage'),
		table([
			cellColumn(state),
			{chart: {kind: 'shares', of: 'trials', rows: cells.map(cell => sharesOf(cell, cell.scored))}, dropRank: 1},
			{title: 'scored', cells: cells.map(({scored, expected}) => `${scored} of ${expected}`), align: 'right'},
			{title: 'missing', cells: cells.map(coverage => reasonsText(coverage, coverage.scored))},
		]),
	];
}

function sharesOf(coverage: Coverage, scored: number): Share[] {
	const faults = missingEntries(coverage).flatMap(([name, amount]): Share[] =>
		name === 'not-started' ? [] : [{name, amount, sign: badges[name], tone: 'warning'}],
	);
	return [
		{name: 'scored', amount: scored, sign: '━', tone: 'active'},
		{name: 'never observed the score', amount: coverage.completed - scored, sign: '?', tone: 'warning'},
		...faults,
		{name: 'not started', amount: coverage.expected - coverage.executed, sign: '·', tone: 'faint'},
	];
}

type Unscored = {badge: string; cell: string; count: number; why: string; trials: string[]};

/** Why each trial is missing, with those of a cell that went the same way together. */
function unscoredGroups(state: RunState): Unscored[] {
	return state.plan.cells.flatMap(({id}, cell) => {
		const groups = new Map<string, Unscored>();
		for (const {id: trial, latest} of trialsOf(state, cell)) {
			const {fault} = latest;
			const reason = fault ? `${fault.kind}: ${clip(fault.message, 600)}` : whyUnscored(state.plan, latest);
			if (reason !== undefined) {
				const why = safeLine(reason);
				const group = groups.get(why) ?? {
					badge: fault ? badges[fault.kind] : '?',
					cell: safeLine(id),
					count: 0,
					why,
					trials: [],
				};
				group.count = group.trials.push(trial);
				groups.set(why, group);
			}
		}

		const count = summarizeCell(state, cell).coverage.missing['not-started'];
		const cause =
			state.cells[cell]!.stoppedBecause === undefined ? `the run was ${state.status}` : 'the cell was stopped';
		return [
			...groups.values(),
			...(count ? [{badge: '·', cell: safeLine(id), count, why: `not started: ${cause}.`, trials: []}] : []),
		];
	});
}

export function unscoredSection(state: RunState): Section {
	const groups = unscoredGroups(state);
	if (groups.length === 0) {
		return [];
	}

	const items = groups.slice(0, mostReasons).map(group => unscoredText(group));
	const rest = sum(groups.slice(mostReasons).map(({count}) => count));
	const more = rest > 0 ? faint(`and ${rest} more, in "trialgrid result --json"`) : undefined;
	return [heading('Unscored'), {kind: 'messages', items, more}];
}

function unscoredText({badge, cell, count, why, trials}: Unscored): Text {
	const text = [warning(badge), ` ${cell} ×${count}  ${why}`];
	if (trials.length === 0) {
		return text;
	}

	const named = trials.slice(0, mostTrialsNamed).join(' ');
	return [text, '  ', faint(trials.length > mostTrialsNamed ? `${named} …` : named)];
}
