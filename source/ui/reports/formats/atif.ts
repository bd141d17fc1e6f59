import {upgradeEntry} from '../../../core/first-release-entries.js';
import type {Cell} from '../../../core/plan/plan.js';
import {isOutsider} from '../../../core/plan/subjects.js';
import {costOf} from '../../../core/results/spend.js';
import {isOfFirstRelease, triesOf, type RunState, type Trial, type Try} from '../../../core/results/state.js';
import {isWhole, stepsOf, type AgentStep, type Step, type ToolUse} from '../../../core/steps.js';
import type {RecordedEntry, StoredImage} from '../../../core/transcript.js';
import {onlyIfTrue} from '../../../support/plain-data.js';
import {sum} from '../../../support/numbers.js';

/** The path by which a document names an image, or nothing if the run no longer has it. */
type PathOf = (image: StoredImage) => string | undefined;

type ModelCall = NonNullable<AgentStep['call']>;

/** Harbor's names for the presets whose programs have other ones. */
const agentNames = new Map([
	['claude', 'claude-code'],
	['gemini', 'gemini-cli'],
]);

const sources = {system: 'system', gap: 'system', user: 'user', context: 'user', agent: 'agent', output: 'agent'};

// Readers recurse into arguments, and a model can nest them without end.
const deepestArguments = 50;

/** One try in the Agent Trajectory Interchange Format. What is not known is `undefined`, which JSON leaves out. */
export function atifOf(
	state: RunState,
	{trial, tryNumber}: {trial: Trial; tryNumber: number},
	entries: Iterable<RecordedEntry>,
	pathOf: PathOf,
) {
	const cell = state.plan.cells[trial.cell]!;
	const attempt = triesOf(trial)[tryNumber - 1]!;
	const upgraded = isOfFirstRelease(state) ? [...entries].map(entry => upgradeEntry(entry)) : entries;
	const steps = stepsOf(upgraded, isOutsider(cell));
	const calls = steps.flatMap(step => (step.type === 'agent' ? (step.call ?? []) : []));
	const missing = attempt.spend.calls - calls.length;
	if (missing > 0) {
		steps.push({type: 'gap', text: `The transcript lacks ${missing} of the agent's model calls.`, isClipped: false});
	} else if (steps.length === 0) {
		// ATIF needs at least one step.
		steps.push({type: 'gap', text: 'No step of an agent is on record.', isClipped: false});
	}

	const ids = new Set<string>();
	const isAllCounted = missing <= 0 && attempt.spend.unseenAgents === 0 && attempt.status !== 'running';
	return {
		schema_version: 'ATIF-v1.7',
		session_id: `${state.id}-${trial.id}-try-${tryNumber}`,
		agent: {...agentOf(state, cell), model_name: cell.engine?.model ?? calls[0]?.model},
		steps: steps.map((step, index) => ({
			step_id: index + 1,
			timestamp: step.at === undefined ? undefined : new Date(step.at).toISOString(),
			source: sources[step.type],
			message: messageOf(step, pathOf),
			...(step.type === 'agent' ? actionOf(step, ids) : standingOf(step)),
			extra: {
				type: step.type,
				is_clipped: onlyIfTrue(step.isClipped),
				is_cut_off: onlyIfTrue(step.type === 'agent' && step.call?.isCutOff),
			},
		})),
		notes: isOutsider(cell)
			? "These steps were seen in the agent's model calls. Those of its sub-agents are among them, in order of time."
			: undefined,
		final_metrics: {...(isAllCounted && totalsOf(calls, attempt)), total_steps: steps.length},
		extra: {
			run: state.id,
			trial: trial.id,
			try: tryNumber,
			cell: cell.id,
			task: state.plan.tasks[trial.task]!.id,
			attempt: trial.attempt,
			status: attempt.status,
			stop_reason: attempt.stopReason,
			fault: attempt.fault,
			observations: attempt.observations,
			is_complete: attempt.status !== 'running' && isWhole(steps),
		},
	};
}

function agentOf({conditions}: RunState, {agent}: Cell): {name: string; version: string} {
	// A run adds the model that it chose for a preset to the version, and ATIF has a field of its own for that.
	const versionOf = (program: string): string =>
		conditions.findLast(({versions}) => versions[program])?.versions[program]?.split(' on ')[0] ?? 'unknown';
	if (agent.type === 'builtin') {
		return {name: 'trialgrid', version: versionOf('trialgrid')};
	}

	if (typeof agent.preset === 'string') {
		return {name: agentNames.get(agent.preset) ?? agent.preset, version: versionOf(agent.preset)};
	}

	return {name: typeof agent.name === 'string' && agent.name ? agent.name : agent.type, version: 'unknown'};
}

/** Each image takes the place of the line that names it. */
function messageOf(step: Step, pathOf: PathOf): string | object[] {
	const text = wellFormed(step.text);
	const images = step.type === 'agent' ? [] : (step.images ?? []);
	if (images.length === 0) {
		return text;
	}

	const pieces = text.split(/^(\[image: .*])$/m);
	const named = pieces.filter((_, index) => index % 2 === 1);
	const partOf = (image: StoredImage, name = '[image]'): object => {
		const path = pathOf(image);
		return path ? {type: 'image', source: {media_type: image.mediaType, path}} : {type: 'text', text: name};
	};

	// The prompt's own text may have a line that looks like a name.
	if (named.length !== images.length) {
		return [{type: 'text', text}, ...images.map(image => partOf(image))];
	}

	return pieces.flatMap((piece, index) => {
		if (index % 2 === 1) {
			return partOf(images[(index - 1) / 2]!, piece);
		}

		const own = piece.replaceAll(/^\n|\n$/g, '');
		return own ? {type: 'text', text: own} : [];
	});
}

/** Marks the agent's words that no model wrote in this trial, so that they are kept out of training data. */
function standingOf(step: Exclude<Step, AgentStep>) {
	if (step.role === 'assistant') {
		return {source: 'agent', llm_call_count: 0, is_copied_context: true};
	}

	return step.type === 'output' ? {llm_call_count: 0} : {};
}

function actionOf({call, reasoning, toolCalls}: AgentStep, ids: Set<string>) {
	const uses = toolCalls.map(use => ({...use, id: uniqueId(use.id, ids)}));
	const results = uses.flatMap(({id, result}) => {
		if (!result) {
			return [];
		}

		const extra = {failed: result.failed, is_clipped: onlyIfTrue(result.isClipped), duration_ms: result.durationMs};
		return {source_call_id: id, content: wellFormed(result.text), extra};
	});
	return {
		model_name: call?.model,
		reasoning_content: reasoning && wellFormed(reasoning),
		tool_calls: uses.length > 0 ? uses.map(use => toolCallOf(use)) : undefined,
		observation: results.length > 0 ? {results} : undefined,
		metrics: call && metricsOf(call),
		llm_call_count: call ? 1 : 0,
	};
}

/** Some servers give a call no id, or the same one in every reply. */
function uniqueId(given: string, taken: Set<string>): string {
	let id = given || 'call';
	while (taken.has(id)) {
		id += `_${taken.size}`;
	}

	taken.add(id);
	return id;
}

/** ATIF's arguments must be an object. Any other input, such as a patch, is kept as text. */
function toolCallOf({id, name, input, arguments: parsed}: ToolUse) {
	const isObject =
		Object.keys(parsed).length > 0 ? isShallow(parsed, deepestArguments) : /^\s*(?:{\s*}\s*)?$/.test(input);
	return {
		tool_call_id: id,
		function_name: name,
		arguments: isObject ? parsed : {input: wellFormed(input)},
		extra: isObject ? undefined : {is_raw_input: true},
	};
}

function isShallow(value: unknown, depth: number): boolean {
	if (typeof value !== 'object' || value === null) {
		return true;
	}

	return depth > 0 && Object.values(value).every(inner => isShallow(inner, depth - 1));
}

function metricsOf({tokens, costUsd}: ModelCall) {
	if (!tokens) {
		return costUsd === null ? undefined : {cost_usd: costUsd};
	}

	const {input, output, cacheRead, cacheWrite = 0, reasoning = 0} = tokens;
	// Most formats do not tell a count of none from no count.
	const extra = {
		cache_creation_input_tokens: cacheWrite > 0 ? cacheWrite : undefined,
		reasoning_tokens: reasoning > 0 ? reasoning : undefined,
	};
	return {
		prompt_tokens: input,
		completion_tokens: output,
		cached_tokens: cacheRead,
		cost_usd: costUsd ?? undefined,
		extra: cacheWrite + reasoning > 0 ? extra : undefined,
	};
}

/** One call whose figure is unknown makes the total unknown. */
function totalsOf(calls: ModelCall[], {spend}: Try) {
	const total = (field: 'input' | 'output' | 'cacheRead'): number | undefined => {
		const counts = calls.flatMap(({tokens}) => tokens?.[field] ?? []);
		return counts.length === calls.length ? sum(counts) : undefined;
	};

	return {
		total_prompt_tokens: total('input'),
		total_completion_tokens: total('output'),
		total_cached_tokens: total('cacheRead'),
		total_cost_usd: calls.every(({costUsd}) => costUsd !== null) ? (costOf(spend) ?? undefined) : undefined,
	};
}

/** Half of a surrogate pair is not text, and strict readers refuse it. */
const wellFormed = (text: string): string => text.replaceAll(/\p{Surrogate}/gu, '\uFFFD');
