import type {Tokens} from '../journal/events.js';
import type {Price} from '../plan/plan.js';

/** Dollars a million tokens. */
export type Rates = {input: number; dearestInput: number; output: number};

/** How one model is billed. */
export type Tariff = {
	source: 'prices' | 'catalogue' | 'pretend';
	maxOutput?: number;
	/** Long requests may fall in a dearer tier, and some prices follow the time of day. */
	ratesAt: (inputTokens: number, time: Date) => Rates;
	costOf: (tokens: Tokens, time: Date) => number;
};

export const pretendPrice: Price = {input: 3, output: 15};

export function flatTariff(price: Price, source: Tariff['source']): Tariff {
	const {input, output, cacheRead = input, cacheWrite = input, maxOutput} = price;
	return {
		source,
		maxOutput,
		ratesAt: () => ({input, dearestInput: Math.max(input, cacheRead, cacheWrite), output}),
		costOf(tokens) {
			const read = tokens.cacheRead ?? 0;
			const written = tokens.cacheWrite ?? 0;
			return ((Math.max(0, tokens.input - read - written) * input) + (read * cacheRead) + (written * cacheWrite) + (tokens.output * output)) / 1e6;
		},
	};
}
