import {choosesTasks} from '../../../core/plan/settings.js';
import {wholeSpend} from '../../../core/replay/reused.js';
import {summarizeCell} from '../../../core/results/cell-summary.js';
import {checksOf} from '../../../core/results/checks.js';
import {ranUnsandboxed, type RunState} from '../../../core/results/state.js';
import {formatUsd, plural} from '../../../support/format.js';
import {safeLine} from '../../../support/safe-text.js';
import {paragraph, type Section} from '../blocks.js';
import {faint, warning, type Text} from '../text.js';
import {failedOnlyText} from '../wording.js';
import {raceNotes} from './race.js';

export function caveatSection(state: RunState): Section {
	return caveats(state).map(caveat => paragraph(faint(caveat)));
}

/** What is known of the tasks themselves. */
function checkNotes(state: RunState): Text[] {
	const checks = checksOf(state);
	const idsWith = (verdict: string): string[] =>
		state.plan.tasks.filter((_, task) => checks[task]?.verdict === verdict).map(({id}) => safeLine(id));
	const unchecked = idsWith('unchecked').length;
	const verb = unchecked === 1 ? 'has' : 'have';
	const which = unchecked === checks.length ? 'These tasks have' : `${unchecked} of these tasks ${verb}`;
	return [
		...['indiscriminate', 'broken', 'flaky']
			.filter(verdict => idsWith(verdict).length > 0)
			.map(verdict => warning(`Found ${verdict}, and unscored until changed: ${idsWith(verdict).join(', ')}.`)),
		...(unchecked > 0
			? [`${which} never been checked. "trialgrid run --reference" shows whether a task can tell right from wrong.`]
			: []),
	];
}

/** How a dataset was posed, which anyone who sets its score beside a published one must know. */
function datasetNotes(state: RunState): Text[] {
	const {dataset} = state.plan;
	if (!dataset) {
		return [];
	}

	const notes: Text[] = [];
	if (dataset.isPart) {
		notes.push(warning("Only chosen tasks ran, so this is not the whole dataset's score."));
	}

	const conditions = conditionSentences(state, dataset);
	if (conditions.length > 0) {
		notes.push(conditions.join(' '));
	}

	return notes;
}

function harborNotes({plan, conditions}: RunState): Text[] {
	const isPart = plan.harbor && plan.failedIn === undefined && choosesTasks(conditions[0]!.overrides);
	return isPart ? [warning("Only chosen tasks ran, so this is not the whole set's score.")] : [];
}

/** Nothing else in a report says which model earned such a cell's score. */
function modelNotes({plan, cells}: RunState): Text[] {
	return plan.cells.flatMap(({id, agent, engine}, cell) => {
		const models = [...cells[cell]!.models].toSorted();
		const isUnnamed = agent.type === 'preset' && !engine && models.length > 0;
		return isUnnamed ? [safeLine(`${id} was given no model, and called ${models.join(' and ')}.`)] : [];
	});
}

function conditionSentences({plan}: RunState, dataset: NonNullable<RunState['plan']['dataset']>): string[] {
	const {judge, user, memory, isDeterministic} = dataset;
	const sentences: string[] = [];
	if (plan.cells.some(({agent}) => agent.type === 'builtin' && agent.temperature === undefined)) {
		const temperature = isDeterministic ? 'temperature 0, where its model accepts one' : "its model's own temperature";
		sentences.push(`The built-in agent ran at ${temperature}.`);
	}

	if (judge) {
		const role = judge === user ? ', the model that plays the user' : '';
		sentences.push(`Judged by ${safeLine(judge)}${role}.`);
	}

	if (user) {
		sentences.push(`The user is played by ${safeLine(user)}.`);
	}

	if (memory) {
		const method = safeLine(memory.embeddings ?? 'full-text search');
		sentences.push(`Memory recalls ${plural(memory.turns, 'turn')} by ${method}, from ${safeLine(memory.store)}.`);
	}

	return sentences;
}

export function caveats(state: RunState): Text[] {
	const {plan} = state;
	const spend = wholeSpend(state);
	const hasBounds = state.cells.some((_, cell) =>
		Object.values(summarizeCell(state, cell).measures).some(({missing, bounds}) => missing > 0 && bounds),
	);
	const notes: Text[] = plan.failedIn === undefined ? [] : [warning(failedOnlyText(plan.failedIn))];
	if (hasBounds) {
		notes.push('Bounds: the score if every unscored trial had failed, and if every one had passed.');
	}

	if (spend.unpricedCalls > 0) {
		notes.push(`${plural(spend.unpricedCalls, 'call')} had no price or no token count, so the cost is unknown.`);
	}

	if (spend.unseenAgents > 0) {
		notes.push(
			`In ${plural(spend.unseenAgents, 'trial')} the meter saw no call from the agent, so the cost is unknown.`,
		);
	}

	notes.push(
		...raceNotes(state),
		...checkNotes(state),
		...datasetNotes(state),
		...harborNotes(state),
		...modelNotes(state),
	);
	if (spend.unsettledUsd > 0) {
		notes.push(`Calls that were cut off may have cost up to ${formatUsd(spend.unsettledUsd)} more.`);
	}

	if (plan.cells.some(({engine}) => engine?.provider === 'mock')) {
		notes.push("Mock's prices are pretend.");
	}

	const variables = Object.keys(state.conditions.at(-1)!.addresses ?? plan.settings.addresses ?? {});
	if (variables.length > 0) {
		notes.push(
			`Calls went to the server in ${safeLine(variables.join(' and '))}, which may not be the provider's own.`,
		);
	}

	if (plan.replay?.trustsRecord) {
		notes.push(warning('--trust-record: the tests were taken to read nothing but the replies and the workspace.'));
	}

	if (ranUnsandboxed(state)) {
		notes.push(warning('No sandbox: the agent could reach the fixtures, your files and the network.'));
	}

	return notes;
}
