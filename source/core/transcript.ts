import type {EventOf, Tokens} from './events.js';

/** `input` is the text that the model wrote, which need not be valid JSON. */
export type ToolCall = {id: string; name: string; input: string};

/** `file` is its path in the run's folder. */
export type StoredImage = {mediaType: string; file: string};

/** All that a program needs to know of a note is in a field. Its `text` is for people, and may quote an agent. */
type Note = {
	kind: 'note';
	topic: string;
	text: string;
	/** The output that the note tells of was shortened. */
	isClipped?: boolean;
	/** That of the command or tool call which the note tells of. */
	input?: string;
	isInputClipped?: boolean;
	/** The command timed out, or its exit code was not 0. */
	failed?: boolean;
	/** The transcript has reached its size limit. */
	isFull?: boolean;
};

/** Every field is described in docs/transcripts.md. */
export type TranscriptEntry =
	| {
			kind: 'system' | 'user';
			text: string;
			/** The agent sent this to its model, so it is not what the agent was asked. */
			byAgent?: boolean;
			isClipped?: boolean;
			/** `data` is in base64, and is stored as a file. */
			images?: Array<StoredImage | {mediaType: string; data: string}>;
	  }
	| {
			kind: 'tool';
			id: string;
			name: string;
			text: string;
			failed: boolean;
			isClipped?: boolean;
			durationMs?: number;
			/** Its call's input, in a format whose ids cannot be relied on. */
			input?: string;
	  }
	| Note
	| {
			kind: 'assistant';
			text: string;
			reasoning?: string;
			toolCalls: ToolCall[];
			call: number;
			role: EventOf<'call-reserved'>['role'];
			model: string;
			outcome: EventOf<'call-settled'>['outcome'];
			tokens: Tokens;
			costUsd: number | null;
	  };

/** An entry as it is read back. */
export type RecordedEntry = {at?: number; text: string} & (
	| {kind: 'system' | 'user'; byAgent?: boolean; images?: StoredImage[]; isClipped?: boolean}
	| {kind: 'tool'; id?: string; name: string; failed: boolean; isClipped?: boolean; durationMs?: number; input?: string}
	| Note
	| {
			kind: 'assistant';
			reasoning?: string;
			toolCalls: ToolCall[];
			role: string;
			model: string;
			outcome: string;
			tokens: Tokens;
			costUsd: number | null;
	  }
);

/** A part of a transcript. `next` is where the rest begins, if there is more. */
export type TranscriptPage = {entries: RecordedEntry[]; next?: number};
