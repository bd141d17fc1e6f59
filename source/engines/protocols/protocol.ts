import type {Tokens} from '../../journal/events.js';
import type {EngineSpec} from '../../plan/plan.js';
import type {Grant} from '../../trial/link.js';
import type {Conversation, ModelReply} from '../conversation.js';

export type Json = Record<string, unknown>;

/** All that has been read of one reply. `stop` is missing until the provider has said that it is over. */
export type Reading = Omit<ModelReply, 'stop'> & {
	stop?: ModelReply['stop'];
	tokens?: Tokens;
	billedUsd?: number;
	error?: Json;
};

export type ReplyReader = {
	/** Takes one streamed event, or a whole reply, and returns the text that it added. */
	take: (event: Json) => string;
	reading: () => Reading;
};

export type RequestFacts = {
	/** The request's content in the order that it is counted, each part unchanged from turn to turn. */
	parts: unknown[];
	ownCap?: number;
};

/** One wire format. */
export type Protocol = {
	buildRequest: (conversation: Conversation, engine: EngineSpec) => Json;
	inspect: (request: Json) => RequestFacts;
	/** The request as it must go out to stay within its grant. */
	withinGrant: (request: Json, grant: Grant, engine: EngineSpec) => Json;
	newReader: (engine: EngineSpec) => ReplyReader;
};

/** A count from the wire, if it can be one. */
export function countOf(value: unknown): number | undefined {
	return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : undefined;
}

export function textOf(value: unknown): string {
	return typeof value === 'string' ? value : '';
}

export function listOf<Item = Json>(value: unknown): Item[] {
	return Array.isArray(value) ? value as Item[] : [];
}
