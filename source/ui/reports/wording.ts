import type {TaskChanges} from '../../core/plan/shared-tasks.js';
import type {Plan} from '../../core/plan/plan.js';
import type {Slot} from '../../core/plan/trial-id.js';
import {missingEntries, type Coverage} from '../../core/results/cell-summary.js';
import type {Flag} from '../../core/results/flags.js';
import {costOf, type Spend} from '../../core/results/spend.js';
import type {RunState, Try} from '../../core/results/state.js';
import {cut, widthOf} from '../../support/fit.js';
import {formatNumber, formatUsd, plural} from '../../support/format.js';
import {safeLine} from '../../support/safe-text.js';
import type {TextColumn} from './blocks.js';

export const roleName = (role: string): string => (role === 'judge' ? 'judges' : role);

export const cellColumn = ({plan}: RunState): TextColumn => ({
	title: 'cell',
	hasCellIds: true,
	cells: plan.cells.map(({id}) => safeLine(id)),
});

/** In a narrow column, the cell and the task each give up their middle, so that both ends of each still show. */
export function trialName({cells, tasks}: Plan, {cell, task, attempt}: Slot, width = Number.POSITIVE_INFINITY): string {
	const [wholeName, taskName] = [safeLine(cells[cell]!.id), safeLine(tasks[task]!.id)];
	const room = width - ` ·  #${attempt}`.length;
	// Every cell has the same keys: it is the values that tell them apart.
	const cellName =
		Number.isFinite(room) && cells.some(({id}) => id.length + widthOf(taskName) > room)
			? wholeName.replaceAll(/(?<=^|,)[\w.]+=(?=[^,])(?!\d|true|false)/g, '')
			: wholeName;
	const shownCell = cut(cellName, Math.max(Math.ceil(room / 2), room - widthOf(taskName)), 'middle');
	return `${shownCell} · ${cut(taskName, room - widthOf(shownCell), 'middle')} #${attempt}`;
}

export function statusText({status, reason, paused, suspended}: RunState): string {
	if (paused || suspended) {
		return 'paused';
	}

	return `${status}${reason ? ` (${safeLine(reason)})` : ''}`;
}

export function benchText({bench, study, replay, failedIn}: Plan): string {
	const pilot = study?.phase === 'pilot' ? ' (pilot)' : '';
	const regrade = replay?.kind === 'regrade' ? ' (regrade)' : '';
	const failed = failedIn === undefined ? '' : ' (failed only)';
	return safeLine(`${bench.name} ${bench.version}${pilot}${regrade}${failed}`);
}

export const failedOnlyText = (failedIn: string): string =>
	`Only the tasks that failed in run ${safeLine(failedIn)}: for debugging, and no score.`;

export const refusedText = (tasks: number): string => `${plural(tasks, 'task')} refused`;

const mostTasksNamed = 8;

/** A line for each kind of task that some runs do not share. The JSON names them all. */
export function taskChangeLines({added, removed, changed}: TaskChanges): string[] {
	return Object.entries({Added: added, Removed: removed, Changed: changed})
		.filter(([, ids]) => ids.length > 0)
		.map(([kind, ids]) => {
			const named = ids.slice(0, mostTasksNamed).map(id => `"${safeLine(id)}"`);
			const rest = ids.length > named.length ? ` and ${ids.length - named.length} more` : '';
			return `${kind}, and so left out: ${named.join(', ')}${rest}.`;
		});
}

export function costText(spend: Spend, pendingUsd = 0, format = formatUsd): string {
	const {knownUsd} = spend;
	if (costOf(spend) !== null) {
		return format(knownUsd + pendingUsd);
	}

	return knownUsd > 0 ? `>${format(knownUsd + pendingUsd)}` : formatUsd(null);
}

export function missingText(coverage: Coverage): string {
	return missingEntries(coverage)
		.map(([reason, count]) => `${count} ${reason.replace('-', ' ')}`)
		.join(', ');
}

export function observationsText({observations}: Try): string {
	return Object.entries(observations)
		.map(([name, value]) => safeLine(`${name}=${typeof value === 'number' ? formatNumber(value) : value}`))
		.join(' ');
}

/** Why a try that ended with no fault has no score. A fault says why by itself. */
export function whyUnscored({measures: [score]}: Plan, attempt: Try): string | undefined {
	if (!score || attempt.status !== 'completed' || attempt.observations[score.name] !== undefined) {
		return undefined;
	}

	return attempt.whyUnscored ?? `ended without observing "${score.name}".`;
}

/** One line on how a try ended: its fault, or what it observed and the first things that would explain that. */
export function outcomeText(latest: Try): string {
	const {fault, stopReason = 'done', tests} = latest;
	if (fault) {
		return `${fault.kind}: ${safeLine(fault.message)}`;
	}

	const parts = [observationsText(latest) || 'nothing observed'];
	if (stopReason !== 'done') {
		parts.push(stopText(stopReason));
	}

	if (tests?.failure && tests.undone.length > 0) {
		parts.push(`${plural(tests.undone.length, 'change')} undone`);
	}

	const failure = tests?.outcomes.find(({outcome}) => outcome === 'failed');
	if (failure) {
		parts.push(`failed: ${safeLine(failure.name.slice(0, 100))}`);
	}

	return parts.join(' · ');
}

// Each of these finishes the sentence "The agent …".
const stopWords = new Map([
	['done', 'said that it was done'],
	['max-turns', 'ran out of turns'],
	['timeout', 'ran out of time'],
	['length', 'ran out of output tokens'],
	['context', "did not fit the model's context"],
	['refusal', 'refused'],
	['exit', 'exited with an error'],
]);
const flagWords = new Map<string, string>([
	['looping', 'repeated one tool call'],
	['silent', 'was silent for 2 min'],
	['no-model-call', 'was slow to call a model'],
	['near-budget', 'came near its budget'],
	['costly', 'cost over 3× its peers'],
	['slow', 'took over 3× its peers'],
] satisfies Array<[Flag, string]>);

export const stopText = (reason: string): string => stopWords.get(reason) ?? safeLine(reason);
export const flagText = (flag: string): string => flagWords.get(flag) ?? safeLine(flag);
