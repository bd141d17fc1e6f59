import type {EngineSpec} from '../core/plan/plan.js';
import {codeOf, messageOf} from '../support/input-error.js';
import type {Grant, Quote, TrialLink} from '../core/trial/link.js';
import {StreamBatcher} from '../core/trial/stream-batcher.js';
import type {Json} from '../support/plain-data.js';
import {concluded, type Attempt} from './conclusion.js';
import type {ModelReply} from './conversation.js';
import {CountedPrefixes} from './counted-prefixes.js';
import {storable} from './engine-secrets.js';
import {capWasTooHigh, capWasTooLow, failureFrom, leftNoRoomForPrompt, type Failure} from './failure.js';
import {neverArrived, type WireResponse} from './http.js';
import {troubleOf} from './lanes/trouble.js';
import type {Protocol, Reading} from './protocols/protocol.js';
import {readBody, readResponse} from './read-response.js';

export type Call = {
	engine: EngineSpec;
	role: Quote['role'];
	protocol: Protocol;
	body: Json;
	send: (body: Json) => Promise<WireResponse>;
	/** Fires once no one is left to take an answer, so that none is paid for. */
	unwanted?: AbortSignal;
	ticket?: Quote['ticket'];
};

export type Replied = Pick<Reading, 'echo' | 'tokens' | 'unknownPart'> & {
	type: 'replied';
	reply: ModelReply;
	/** The model has more to say, if it is asked to go on. */
	isPaused?: boolean;
};

export type Exchange = Replied | {type: 'failed'; failure: Failure; wasUnwanted?: boolean};

// A proxy gave up waiting: the model behind it may well have run, and been billed.
const timeoutStatuses = new Set([408, 504, 524]);

const streamEveryMs = 50;

/** The one way that a trial calls a model: reserve, send, read, settle. */
export class Meter {
	readonly #prefixes = new CountedPrefixes();
	readonly #streams: StreamBatcher;

	constructor(private readonly link: TrialLink) {
		this.#streams = new StreamBatcher(link, streamEveryMs);
	}

	async call(call: Call): Promise<Exchange> {
		const {engine, role, protocol, body} = call;
		const {parts, offersTools: _, ...facts} = protocol.inspect(body);
		const input = this.#prefixes.estimate(engine.model, parts);
		const grant = await this.link.reserve({
			role,
			ticket: call.ticket,
			engine: storable(engine),
			worstInput: input.worst,
			likelyInput: input.likely,
			// On a call's path a spread comes last. Node 20 makes a new shape for each object that adds to a leading one.
			...facts,
		});
		if (call.unwanted?.aborted) {
			await this.link.settle(grant.call, {outcome: 'rejected'});
			return {type: 'failed', failure: failureFrom(undefined, {}, 'The caller had gone.'), wasUnwanted: true};
		}

		let attempt = await this.#attempt(call, grant);
		if (grant.cap !== undefined && attempt.exchange.type === 'failed') {
			if (capWasTooLow(attempt.exchange.failure, grant.cap)) {
				attempt.settlement.hitCap = true;
			} else if (capWasTooHigh(attempt.exchange.failure)) {
				attempt = await this.#attempt(call, {...grant, cap: undefined});
			}
		}

		const {settlement, exchange} = attempt;
		// Where the request points to content, what was counted may not be what it points to next time.
		if (settlement.outcome === 'counted' && settlement.tokens && !facts.refersToContent) {
			input.remember(settlement.tokens.input);
		}

		if (exchange.type === 'failed') {
			exchange.failure.isFinal ??= leftNoRoomForPrompt(exchange.failure, facts.ownCap);
			settlement.trouble = troubleOf(exchange.failure);
			this.link.record({kind: 'note', topic: 'provider', text: exchange.failure.message});
		}

		this.#streams.drop(grant.call);
		await this.link.settle(grant.call, settlement);
		return exchange;
	}

	async #attempt(call: Call, grant: Grant): Promise<Attempt> {
		const {engine, protocol, body, send} = call;
		const reader = protocol.newReader(engine);
		let breakage: string | undefined;
		try {
			const response = await send(protocol.withinGrant(body, grant, engine));
			if (response.status >= 300) {
				const failure = failureFrom(response.status, response.headers, await readBody(response).catch(() => ''));
				return {
					settlement: {outcome: timeoutStatuses.has(response.status) ? 'cut-off' : 'rejected'},
					exchange: {type: 'failed', failure},
				};
			}

			let wasThinking = false;
			await readResponse(response, reader, text => {
				const isThinking = reader.isThinking?.() ?? false;
				if (isThinking !== wasThinking) {
					wasThinking = isThinking;
					const doing = isThinking ? `${engine.model} is thinking` : `waiting for ${engine.model}`;
					this.link.doing({kind: 'model', text: doing, isThinking});
				}

				this.#streams.add(grant.call, text);
			});
		} catch (error) {
			breakage = messageOf(error) || codeOf(error);
			if (neverArrived(error)) {
				return {
					settlement: {outcome: 'rejected'},
					exchange: {type: 'failed', failure: failureFrom(undefined, {}, `Could not reach the provider: ${breakage}`)},
				};
			}
		}

		return concluded(call, reader.reading(), breakage, grant.cap);
	}
}
