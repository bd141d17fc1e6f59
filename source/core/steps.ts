import {configure} from 'safe-stable-stringify';
import {KeyedQueues} from '../support/keyed-queues.js';
import type {Tokens} from './events.js';
import type {RecordedEntry, StoredImage, ToolCall} from './transcript.js';
import {argumentsOf} from './trial/tool-call-text.js';

/** A tool call, and what came of it. */
export type ToolUse = {
	id: string;
	name: string;
	/** What the model wrote, which need not be valid JSON. */
	input: string;
	/** `input`, parsed. It is empty unless that is a JSON object. */
	arguments: Record<string, any>;
	/** Absent if none is on record: the call was never run, or its result was never sent to a model. */
	result?: {text: string; failed: boolean; isClipped: boolean; durationMs?: number};
};

type StepText = {
	text: string;
	/** The record holds only a part of it. */
	isClipped: boolean;
	/** When it was recorded, in milliseconds since 1970. */
	at?: number;
};

export type AgentStep = StepText & {
	type: 'agent';
	reasoning?: string;
	toolCalls: ToolUse[];
	/** Absent where no model was asked. `tokens` is absent, and `costUsd` null, where they are not known. */
	call?: {model: string; tokens?: Tokens; costUsd: number | null; isCutOff: boolean};
};

/**
A `user` step is what the agent was asked. `context` is any other message that its model was given, such as a
sub-agent's brief. `output` is what a command printed or a function returned. A `gap` stands for steps that are not on
record.
*/
export type Step =
	| AgentStep
	| (StepText & {
			type: 'system' | 'user' | 'context' | 'output' | 'gap';
			images?: StoredImage[];
			/** Set on context that was put in the model's own mouth, such as the answer of a worked example. */
			role?: 'assistant';
	  });

type EntryOf<Kind> = Extract<RecordedEntry, {kind: Kind}>;

/** A result that came before its call. `place` is that of its gap among the steps. */
type EarlyResult = {gap: Step; place: number; entry: EntryOf<'tool'>};

// Arguments may be nested more deeply than the stack allows.
const stringify = configure({maximumDepth: 200});

/** The subject's own steps in a transcript. `isOutsider` is true of an agent that is seen only through the gateway. */
export function stepsOf(entries: Iterable<RecordedEntry>, isOutsider: boolean): Step[] {
	const reader = new StepReader(isOutsider);
	for (const entry of entries) {
		reader.take(entry);
	}

	return reader.finish();
}

class StepReader {
	readonly #steps: Step[] = [];
	/** The calls that wait for a result. */
	readonly #open = new Set<ToolUse>();
	readonly #openById = new KeyedQueues<ToolUse>(use => this.#open.has(use));
	readonly #openByCall = new KeyedQueues<ToolUse>(use => this.#open.has(use));
	/** A call that a function has answered stays open, since its model may yet be sent the result. */
	readonly #unansweredByCall = new KeyedQueues<ToolUse>(use => !use.result);
	/** An agent may act on a streamed reply before that is recorded. A result whose call never comes leaves a gap. */
	readonly #early = new Map<Step, EntryOf<'tool'>>();
	readonly #earlyById = new KeyedQueues<EarlyResult>(({gap}) => this.#early.has(gap));
	readonly #earlyByCall = new KeyedQueues<EarlyResult>(({gap}) => this.#early.has(gap));
	readonly #closedGaps = new Set<Step>();
	/** Set while an outside agent is at work. */
	#request: {prompt: Step; hasCalledModel: boolean} | undefined;
	/** A function has called a conversation's tool, and the next result is for that call. */
	#directCall: EntryOf<'note'> | undefined;
	#isConversation = false;
	#isFull = false;

	constructor(private readonly isOutsider: boolean) {}

	take(entry: RecordedEntry): void {
		switch (entry.kind) {
			case 'assistant': {
				this.#takeReply(entry);
				break;
			}

			case 'tool': {
				this.#takeResult(entry);
				break;
			}

			case 'note': {
				this.#takeNote(entry);
				break;
			}

			case 'system':
			case 'user': {
				this.#takeMessage(entry);
				break;
			}
		}
	}

	finish(): Step[] {
		return this.#steps
			.filter(step => !this.#closedGaps.has(step))
			.flatMap(step => {
				const entry = this.#early.get(step);
				if (!entry) {
					return step;
				}

				const use = toolUse({id: entry.id ?? '', name: entry.name, input: entry.input ?? ''});
				use.result = resultOf(entry);
				// A result that names its call's input lacks nothing.
				return entry.input === undefined ? [step, actionStep(use, entry.at)] : actionStep(use, entry.at);
			});
	}

	#takeMessage({kind, text, at, byAgent, images, isClipped = false}: EntryOf<'system' | 'user'>): void {
		const request = this.#request;
		// A conversation and its function agent both record the user's message.
		if (kind === 'user' && request && request.prompt === this.#steps.at(-1) && request.prompt.text === text) {
			return;
		}

		const isContext = kind === 'user' && (byAgent === true || request !== undefined);
		const step: Step = {
			type: isContext ? 'context' : kind,
			text,
			isClipped,
			at,
			...(images && {images}),
		};
		this.#steps.push(step);
		if (step.type === 'user' && this.isOutsider) {
			this.#request = {prompt: step, hasCalledModel: false};
		}
	}

	#takeReply({role, text, reasoning, toolCalls, model, outcome, tokens, costUsd, at}: EntryOf<'assistant'>): void {
		if (role !== 'subject') {
			return;
		}

		if (this.#request) {
			this.#request.hasCalledModel = true;
		}

		const isCutOff = outcome === 'cut-off';
		this.#steps.push({
			type: 'agent',
			text,
			reasoning,
			isClipped: this.#isFull,
			at,
			toolCalls: toolCalls.map(call => this.#opened(toolUse(call))),
			call: {model, tokens: outcome === 'counted' ? tokens : undefined, costUsd: isCutOff ? null : costUsd, isCutOff},
		});
	}

	#opened(use: ToolUse): ToolUse {
		const key = keyOfCall(use);
		const [early] = [this.#earlyById.oldest(use.id), this.#earlyByCall.oldest(key)]
			.filter(found => found !== undefined)
			.toSorted((a, b) => a.place - b.place);
		if (early) {
			use.result = resultOf(early.entry);
			this.#early.delete(early.gap);
			this.#closedGaps.add(early.gap);
		} else {
			this.#open.add(use);
			this.#openById.add(use.id, use);
			this.#openByCall.add(key, use);
			this.#unansweredByCall.add(key, use);
		}

		return use;
	}

	#takeResult(entry: EntryOf<'tool'>): void {
		if (this.#directCall) {
			this.#takeDirectResult(entry, this.#directCall);
			this.#directCall = undefined;
			return;
		}

		// Some servers use the same ids in every reply, so an id means the latest call that has it.
		const use = this.#openById.latest(entry.id) ?? this.#openByCall.oldest(keyOfCall(entry));
		if (use) {
			use.result = resultOf(entry);
			this.#open.delete(use);
		} else {
			const gap = this.#addGap('The call that the next result answers is not on record.', entry.at);
			const early = {gap, place: this.#steps.length - 1, entry};
			this.#early.set(gap, entry);
			this.#earlyById.add(entry.id, early);
			this.#earlyByCall.add(keyOfCall(entry), early);
		}
	}

	/** If the function's model asked for the call, it is a step already. */
	#takeDirectResult(entry: EntryOf<'tool'>, note: EntryOf<'note'>): void {
		const call = {id: entry.id ?? '', name: entry.name, input: note.input ?? note.text};
		const asked = this.#unansweredByCall.oldest(keyOfCall(call));
		const use = asked ?? toolUse(call);
		use.result = resultOf(entry);
		if (!asked) {
			this.#steps.push({...actionStep(use, entry.at), isClipped: note.input === undefined});
		}
	}

	#takeNote(note: EntryOf<'note'>): void {
		const {topic, text, at, isFull = false} = note;
		if (topic === 'command' || topic === 'reply' || topic === 'threw') {
			this.#endRequest(note);
		} else if (topic === 'exec' && this.#request) {
			this.#takeCommand(note);
		} else if (topic === 'call') {
			this.#directCall = note;
		} else if (topic === 'greeting' || topic === 'earlier user' || topic === 'earlier assistant') {
			this.#isConversation ||= topic === 'greeting';
			const role = topic === 'earlier user' ? undefined : 'assistant';
			this.#steps.push({type: 'context', role, text, isClipped: false, at});
		} else if (topic === 'unreadable' || isFull) {
			this.#isFull ||= isFull;
			this.#addGap(text, at);
		}
	}

	/** A function agent has run a command in its workspace. */
	#takeCommand(note: EntryOf<'note'>): void {
		const {text, input: command = '', at, failed = false, isClipped = false, isInputClipped = false} = note;
		const id = `exec_${this.#steps.length}`;
		const use = toolUse({id, name: 'workspace.exec', input: JSON.stringify({command})});
		// The note shows the command above its output.
		use.result = {text: text.slice(`$ ${command}\n`.length), failed, isClipped};
		this.#steps.push({...actionStep(use, at), isClipped: isInputClipped});
	}

	#endRequest({text, at, isClipped = false}: EntryOf<'note'>): void {
		// In a conversation an agent can act only through tools whose calls are recorded.
		if (this.#request && !this.#request.hasCalledModel && !this.#isConversation) {
			this.#addGap('The agent made no model call through the gateway, so what it did is not on record.', at);
		}

		this.#request = undefined;
		this.#steps.push({type: 'output', text, isClipped, at});
	}

	#addGap(text: string, at: number | undefined): Step {
		const gap: Step = {type: 'gap', text, isClipped: false, at};
		this.#steps.push(gap);
		return gap;
	}
}

function toolUse({id, name, input}: ToolCall): ToolUse {
	return {id, name, input, arguments: argumentsOf(input)};
}

function resultOf({text, failed, isClipped = false, durationMs}: EntryOf<'tool'>): ToolUse['result'] {
	return {text, failed, isClipped, durationMs};
}

function actionStep(use: ToolUse, at: number | undefined): AgentStep {
	return {type: 'agent', text: '', isClipped: false, at, toolCalls: [use]};
}

/** The same for calls of one tool with equal arguments, however those are written. */
function keyOfCall({name, input}: {name: string; input?: string}): string | undefined {
	return input === undefined ? undefined : stringify([name, argumentsOf(input)]);
}

/** Is nothing missing from these steps, or shortened? */
export function isWhole(steps: Step[]): boolean {
	return steps.every(step => {
		const hasResults = step.type !== 'agent' || step.toolCalls.every(({result}) => result && !result.isClipped);
		return step.type !== 'gap' && !step.isClipped && hasResults;
	});
}
