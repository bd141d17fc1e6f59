import type {Tokens} from '../../core/events.js';
import type {TranscriptEntry} from '../../core/transcript.js';
import type {EngineSpec} from '../../core/plan/plan.js';
import type {Grant, Quote, Settlement} from '../../core/trial/link.js';
import type {JsonValue, ModelReply} from '../conversation.js';
import type {Json} from '../../support/plain-data.js';

export type ProtocolName = 'chat' | 'responses' | 'messages' | 'gemini' | 'embeddings' | 'sdk';

/** All that has been read of one reply. */
export type Reading = Pick<ModelReply, 'text' | 'reasoning' | 'toolCalls' | 'carried'> &
	Pick<Settlement, 'billedUsd' | 'toolUses' | 'tier'> & {
		/** The provider's own word for how the reply ended. It is missing until the reply has. */
		ending?: string;
		/** What the provider says of a tool call that it kept back. */
		detail?: string;
		/** The kind of a part of the reply that was not read, if there was one. */
		unknownPart?: string;
		tokens?: Tokens;
		error?: Json;
		/** The fields of a chat message, and of its calls by id, that its server wants back. */
		echo?: {fields: Record<string, JsonValue>; callExtras: Record<string, JsonValue | undefined>};
	};

export type ReplyReader = {
	/** Takes one streamed event, or a whole reply, and returns the text that it added. */
	take: (event: Json) => string;
	/** Is the stream inside the model's reasoning? Only some protocols say so. */
	isThinking?: () => boolean;
	reading: () => Reading;
};

type RequestFacts = Pick<Quote, 'ownCap' | 'takesNoCap' | 'choices' | 'refersToContent' | 'serverTools' | 'tier'> & {
	/** The request's content in the order that it is counted, each part unchanged from turn to turn. */
	parts: unknown[];
	offersTools: boolean;
};

/**
What a request tells the model, leaving out the model's own turns. A tool's name is filled in later where the format
has none.
*/
export type Told = Extract<TranscriptEntry, {kind: 'system' | 'user' | 'tool'}>;

/** One wire format, as the meter reads it. */
export type Protocol = {
	name: ProtocolName;
	inspect: (request: Json) => RequestFacts;
	told: (request: Json) => Told[];
	/** The request as it must go out to stay within its grant; the same object if it may go as it is. */
	withinGrant: (request: Json, grant: Grant, engine: EngineSpec) => Json;
	newReader: (engine: EngineSpec) => ReplyReader;
};

/** How often a call may use a separately billed tool, where a budget applies and the request does not say. */
export const defaultToolUses = 10;
