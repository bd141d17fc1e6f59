import {TrialFault} from '../trial/fault.js';
import type {Grant, TrialLink} from '../trial/link.js';
import type {Answer, LinkCall} from './messages.js';

/** A worker's end of the link: each call becomes a message. */
export function remoteLink(post: (call: LinkCall) => void, streamEveryMs = 50): {link: TrialLink; hear: (answer: Answer) => void} {
	const waiting = new Map<number, (answer: Answer) => void>();
	const unsent = new Map<number, string>();
	let lastQuestion = 0;
	let lastStreamedAt = 0;

	const tell = (method: keyof TrialLink) => (...parameters: unknown[]): void => {
		post({method, parameters});
	};

	async function ask(method: keyof TrialLink, ...parameters: unknown[]): Promise<unknown> {
		const question = ++lastQuestion;
		const {value, fault} = await new Promise<Answer>(resolve => {
			waiting.set(question, resolve);
			post({method, parameters, question});
		});
		waiting.delete(question);
		if (fault) {
			throw new TrialFault(fault);
		}

		return value;
	}

	let flushTimer: NodeJS.Timeout | undefined;
	function flush(): void {
		flushTimer = undefined;
		lastStreamedAt = performance.now();
		for (const parameters of unsent) {
			post({method: 'streamed', parameters});
		}

		unsent.clear();
	}

	return {
		hear: answer => waiting.get(answer.question)?.(answer),
		link: {
			enter: tell('enter'),
			record: tell('record'),
			doing: tell('doing'),
			observed: tell('observed'),
			attached: tell('attached'),
			noted: tell('noted'),
			holdClock: tell('holdClock'),
			releaseClock: tell('releaseClock'),
			fail: tell('fail'),
			streamed(call, text) {
				if (text) {
					unsent.set(call, (unsent.get(call) ?? '') + text);
					flushTimer ??= setTimeout(flush, Math.max(0, lastStreamedAt + streamEveryMs - performance.now())).unref();
				}
			},
			reserve: async quote => await ask('reserve', quote) as Grant,
			async settle(call, settlement) {
				unsent.delete(call);
				await ask('settle', call, settlement);
			},
		},
	};
}
