import process from 'node:process';
import {setTimeout as delay} from 'node:timers/promises';
import type {EngineSpec} from '../plan/plan.js';
import {formatDuration} from '../support/format.js';
import {TrialFault} from '../trial/fault.js';
import type {TrialLink} from '../trial/link.js';
import type {Model} from './conversation.js';
import {retryDelayMs, verdictOn, type Failure} from './failure.js';
import {post} from './http.js';
import type {Meter} from './meter.js';
import {chatProtocol} from './protocols/chat.js';
import {accessTo} from './providers.js';

const mostTries = 6;
// Being throttled is ordinary with many trials at once, and costs nothing.
const mostTriesWhenThrottled = 12;
const longestWaitMs = 600_000;

export function hostedModel(engine: EngineSpec, meter: Meter, link: TrialLink): Model {
	const {baseUrl, key} = accessTo(engine, process.env)!;
	const headers = key ? {authorization: `Bearer ${key}`} : {};

	return async conversation => {
		const body = chatProtocol.buildRequest(conversation, engine);
		for (let tries = 1; ; tries++) {
			const exchange = await meter.call({
				engine, role: conversation.role, protocol: chatProtocol, body, send: async sent => post(`${baseUrl}/chat/completions`, headers, sent),
			});
			if (exchange.type === 'replied') {
				return exchange.reply;
			}

			const {failure} = exchange;
			const verdict = verdictOn(failure);
			if (verdict === 'context' || verdict === 'refusal') {
				return {text: '', toolCalls: [], stop: verdict};
			}

			const waitMs = retryDelayMs(failure, tries);
			if (verdict !== 'retry' || tries >= (failure.status === 429 ? mostTriesWhenThrottled : mostTries) || waitMs > longestWaitMs) {
				const ending = verdict === 'retry' ? ` (${waitMs > longestWaitMs ? `it asks for a wait of ${formatDuration(waitMs)}` : `${tries} tries`})` : '';
				const fault = {kind: 'protocol', cause: 'provider', message: `${engine.model}: ${failure.message}${ending}`} as const;
				link.fail(fault, verdict === 'stop-cell' ? 'cell' : undefined);
				throw new TrialFault(fault);
			}

			await waitToRetry(link, failure, waitMs);
		}
	};
}

async function waitToRetry(link: TrialLink, {status}: Failure, waitMs: number): Promise<void> {
	link.doing({kind: 'retry', text: status === 429 ? 'rate limited' : `retrying after ${status ? `HTTP ${status}` : 'a failed call'}`, until: Date.now() + waitMs});
	link.holdClock('retry', waitMs);
	await delay(waitMs);
	link.releaseClock('retry');
}
