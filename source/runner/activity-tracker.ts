import type {Activity, Doing} from '../core/results/feed.js';
import {loopingAfter, silentAfterMs} from '../core/results/flags.js';
import type {ToolCall} from '../core/transcript.js';
import {toolCallText} from '../core/trial/tool-call-text.js';
import {redactExcerpt, type Secrets} from '../support/secrets.js';
import type {TrialClock} from './clock.js';

/** Keeps what the app shows of a running trial, and notices one that loops or has fallen silent. */
export class ActivityTracker {
	readonly activity: Activity = {
		doing: {kind: 'starting', text: 'starting'},
		heardAt: Date.now(),
		pending: {input: 0, output: 0, usd: 0},
		streaming: '',
	};

	#leftWhenHeardMs = 0;
	#lastToolCall = '';

	constructor(private readonly clock: TrialClock) {}

	/** This is read off the trial's own clock, so that a wait, a sleep or a worker's absence is no silence. */
	get silentMs(): number {
		return this.#leftWhenHeardMs - this.clock.leftMs;
	}

	get isSilent(): boolean {
		return this.silentMs > silentAfterMs;
	}

	get isLooping(): boolean {
		return (this.activity.repeated?.times ?? 0) >= loopingAfter;
	}

	endSilence(): void {
		this.#leftWhenHeardMs = this.clock.leftMs;
	}

	/** The trial has shown a sign of life, with these calls still streaming. */
	heard({pending, streaming}: Pick<Activity, 'pending' | 'streaming'>, secrets: Secrets): void {
		this.activity.pending = pending;
		this.activity.streaming = redactExcerpt(streaming, secrets);
		this.activity.heardAt = Date.now();
		this.activity.waitedMs = this.clock.heldMs.waiting;
		this.endSilence();
	}

	doing(doing: Doing, secrets: Secrets): void {
		this.activity.doing = {...doing, text: redactExcerpt(doing.text, secrets).slice(0, 300)};
	}

	calledTool(toolCall: ToolCall, secrets: Secrets): void {
		const text = redactExcerpt(toolCallText(toolCall), secrets);
		const key = toolCall.name + toolCall.input;
		this.activity.repeated = {text, times: key === this.#lastToolCall ? this.activity.repeated!.times + 1 : 1};
		this.#lastToolCall = key;
	}
}
