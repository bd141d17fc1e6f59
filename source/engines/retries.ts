import {setTimeout as delay} from 'node:timers/promises';
import type {Fault} from '../journal/events.js';
import {formatDuration} from '../support/format.js';
import {raise} from '../trial/fault.js';
import type {TrialLink} from '../trial/link.js';
import {retryDelayMs, verdictOn, type Failure} from './failure.js';
import type {Call, Exchange, Meter} from './meter.js';

const mostTries = 6;
// Being throttled is ordinary with many trials at once, and costs nothing.
const mostTriesWhenThrottled = 12;
const longestWaitMs = 600_000;

export function providerFault(model: string, {message}: Failure, ending = ''): Fault {
	return {kind: 'protocol', cause: 'provider', message: `${model}: ${message}${ending}`};
}

/** Tries a call until it is answered. A provider that keeps failing, or that will refuse every call, ends the trial here. */
export async function callWithRetries(call: Call, meter: Meter, link: TrialLink): Promise<Exchange> {
	for (let tries = 1; ; tries++) {
		const exchange = await meter.call(call);
		if (exchange.type === 'replied') {
			return exchange;
		}

		const {failure} = exchange;
		const verdict = verdictOn(failure);
		if (verdict === 'stop-cell') {
			raise(link, providerFault(call.engine.model, failure), 'cell');
		}

		if (verdict !== 'retry' || call.isWanted?.() === false) {
			return exchange;
		}

		const waitMs = retryDelayMs(failure, tries);
		if (tries >= (failure.status === 429 ? mostTriesWhenThrottled : mostTries) || waitMs > longestWaitMs) {
			raise(link, providerFault(call.engine.model, failure, waitMs > longestWaitMs ? ` (it asks for a wait of ${formatDuration(waitMs)})` : ` (${tries} tries)`));
		}

		const cause = failure.status ? `HTTP ${failure.status}` : 'a failed call';
		link.doing({kind: 'retry', text: failure.status === 429 ? 'rate limited' : `retrying after ${cause}`, until: Date.now() + waitMs});
		link.holdClock('retry', waitMs);
		await delay(waitMs);
		link.releaseClock('retry');
		if (call.isWanted?.() === false) {
			return exchange;
		}
	}
}
