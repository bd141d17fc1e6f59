import {createHash} from 'node:crypto';
import type {ModelReply} from '../../models/conversation.js';
import type {Told} from '../../models/protocols/protocol.js';
import type {Fault} from '../../core/events.js';
import type {ToolCall} from '../../core/transcript.js';
import {clipAndFlag} from '../../support/clip.js';
import type {TrialLink} from '../../core/trial/link.js';
import {toolCallText} from '../../core/trial/tool-call-text.js';

type Result = Extract<Told, {kind: 'tool'}>;

const longestEntry = 1_000_000;

/** What can be learnt of an agent from its calls alone: its transcript, what it is doing, and how it ended. */
export class Traffic {
	readonly models = new Set<string>();
	calls = 0;
	/** The last thing that the model said in the main conversation, which is the one with tools. */
	lastMessage: string | undefined;
	lastStop: ModelReply['stop'] = 'done';
	/** The last request that the gateway itself would not take. */
	refusal: string | undefined;
	readonly #unanswered = new Map<number, {model: string; fault: Fault}>();
	readonly #recorded = new Set<string>();
	/** The tool calls that have no result yet, oldest first. */
	readonly #openCalls = new Set<ToolCall>();
	/** By the digest that their results would have, how many more calls than results there have been. */
	readonly #owed = new Map<string, number>();

	constructor(private readonly link: TrialLink) {}

	/** Why a call went unanswered, if the agent never got past that with the same model. */
	get unrecovered(): Fault | undefined {
		return [...this.#unanswered.values()].at(0)?.fault;
	}

	/** Begins a request by recording its prompt, which is then not recorded again when a call carries it. */
	prompted(text: string): void {
		this.lastMessage = undefined;
		this.lastStop = 'done';
		this.#recorded.add(`${digestOf({kind: 'user', text})} 1`);
		this.link.record({kind: 'user', text});
	}

	/** Each call repeats the conversation so far: only what is new is recorded. Returns the call's number. */
	asked(model: string, told: Told[]): number {
		const occurrences = new Map<string, number>();
		const entries = told
			.filter(({kind, text}) => kind === 'tool' || text !== '')
			.map(entry => {
				const digest = digestOf(entry);
				return {entry, digest, occurrence: add(occurrences, digest, 1)};
			});
		for (const {entry, digest, occurrence} of entries) {
			const key = `${digest} ${occurrence}`;
			// Where ids repeat or are absent, a sub-agent's result or a new conversation's can look like an earlier one.
			const isOwed = occurrence === occurrences.get(digest) && (this.#owed.get(digest) ?? 0) > 0;
			if (isOwed || !this.#recorded.has(key)) {
				this.#recorded.add(key);
				this.#record({...entry, ...clipAndFlag(entry.text, longestEntry)}, digest);
			}
		}

		this.models.add(model);
		return ++this.calls;
	}

	answered(call: number, model: string, {text, toolCalls, stop}: ModelReply, isMainConversation: boolean): void {
		for (const [earlier, unanswered] of this.#unanswered) {
			if (earlier <= call && unanswered.model === model) {
				this.#unanswered.delete(earlier);
			}
		}

		this.lastStop = stop;
		if (isMainConversation && text) {
			this.lastMessage = text;
		}

		for (const toolCall of toolCalls) {
			this.#openCalls.add(toolCall);
			add(this.#owed, digestOf({kind: 'tool', ...toolCall, text: ''}), 1);
			add(this.#owed, digestOf({kind: 'tool', ...toolCall, text: '', id: ''}), 1);
		}

		if (toolCalls[0]) {
			this.link.doing({kind: 'tool', text: toolCallText(toolCalls[0])});
		}
	}

	/** Notes the fault to raise if this call gets no further. Without a fault, the agent is scored as usual. */
	blame(call: number, model: string, fault: Fault | undefined): void {
		if (fault) {
			this.#unanswered.set(call, {model, fault});
		} else {
			this.#unanswered.delete(call);
		}
	}

	refused(reason: string): void {
		this.refusal = reason;
		this.link.record({kind: 'note', topic: 'gateway', text: `Refused: ${reason}`});
	}

	#record(entry: Told, digest: string): void {
		if (entry.kind !== 'tool') {
			this.link.record({...entry, byAgent: true});
			return;
		}

		add(this.#owed, digest, -1);
		const call = this.#callAnsweredBy(entry);
		if (call) {
			this.#openCalls.delete(call);
		}

		this.link.record(call ? {...entry, id: call.id, name: call.name, input: undefined} : entry);
	}

	/** Some formats give a result no name. Gemini may give a call no id, and the agent then makes up its own. */
	#callAnsweredBy(result: Result): ToolCall | undefined {
		const calls = [...this.#openCalls];
		return (
			calls.findLast(({id}) => id === result.id) ??
			calls.find(({name, input}) => name === result.name && input === result.input) ??
			calls.find(({name}) => name === result.name)
		);
	}
}

/** Returns the new count. */
function add(counts: Map<string, number>, key: string, amount: number): number {
	const count = (counts.get(key) ?? 0) + amount;
	counts.set(key, count);
	return count;
}

function digestOf(entry: Omit<Result, 'failed'> | Exclude<Told, Result>): string {
	let identity = `${entry.kind} ${entry.text}`;
	// A result is known by its call, since agents shorten old ones to save room.
	if (entry.kind === 'tool' && entry.id) {
		identity = `id ${entry.id}`;
	} else if (entry.kind === 'tool' && entry.input !== undefined) {
		identity = `call ${entry.name} ${entry.input}`;
	}

	return createHash('sha256').update(identity).digest('base64');
}
