import type {IncomingHttpHeaders} from 'node:http';
import {textOf, type Json} from './protocols/protocol.js';

export type Failure = {
	/** Missing where no answer came. */
	status?: number;
	message: string;
	headers: IncomingHttpHeaders;
	body: string;
};

/** What to do about it: try again, give up on the cell or on the trial, or score it as the model's own doing. */
export type Verdict = 'retry' | 'stop-cell' | 'fault' | 'context' | 'refusal';

export function failureFrom(status: number | undefined, headers: IncomingHttpHeaders, body: string): Failure {
	let error: Json | undefined;
	try {
		const parsed = [JSON.parse(body) as Json].flat()[0]!;
		error = typeof parsed.error === 'string' ? {message: parsed.error} : (parsed.error ?? parsed) as Json;
	} catch {}

	// An error inside a stream has a status only in its body.
	const code = status ?? (typeof error?.code === 'number' ? error.code : undefined);
	const said = (textOf(error?.message) || body).trim().slice(0, 2000);
	return {
		status: code, message: code ? `HTTP ${code}${said && ': '}${said}` : said, headers, body,
	};
}

const contextOverflow = /context[ _](?:length|window|size|limit)|maximum context|prompt is too long|too many (?:input )?tokens|input token count.* exceeds|input is too long/i;
const moderation = /content[ _](?:policy|filter|management)|flagged|moderation|invalid_prompt/i;
const noCredit = /insufficient_quota|credit balance is too low/;

export function verdictOn({status, headers, body}: Failure): Verdict {
	const isBadRequest = status === undefined || [400, 413, 422].includes(status);
	if (status === 413 || (isBadRequest && contextOverflow.test(body))) {
		return 'context';
	}

	if ((isBadRequest || status === 403) && moderation.test(body)) {
		return 'refusal';
	}

	if (headers['x-should-retry'] === 'true' || (status === 402 && headers['retry-after'])) {
		return 'retry';
	}

	if (noCredit.test(body) || [401, 402, 403, 404].includes(status!) || (status === 400 && /not a valid model|model_not_found|API_KEY_INVALID/.test(body))) {
		return 'stop-cell';
	}

	const isPassing = status === undefined || status >= 500 || [408, 409, 429].includes(status);
	return isPassing && headers['x-should-retry'] !== 'false' ? 'retry' : 'fault';
}

/** The provider's own word if it gave one, else doubling from half a second, spread so that trials do not return together. */
export function retryDelayMs({headers}: Failure, failures: number): number {
	const after = headers['retry-after'] ?? '';
	const asked = [Number.parseFloat(String(headers['retry-after-ms'])), Number.parseFloat(after) * 1000, Date.parse(after) - Date.now()].find(delay => !Number.isNaN(delay));
	return asked === undefined ? Math.min(30_000, 500 * (2 ** (failures - 1))) * (1 - (Math.random() / 4)) : Math.max(0, asked);
}

const namesTheCap = /max_?(?:completion_?|output_?|new_)?tokens|budget_tokens|in the (?:completion|output)/i;

/** Only this proves that the model's own limit is below the cap, which makes the request safe to send without one. */
export function capWasTooHigh({status, body}: Failure): boolean {
	return (status === 400 || status === 422)
		&& namesTheCap.test(body)
		&& /too (?:large|big|high)|at most|less than|exceed|maximum|range|<=|\d > \d/i.test(body)
		&& !/unsupported|unrecognized|unknown (?:param|field)|not supported|minimum|at least/i.test(body);
}

export function capWasTooLow({status, body}: Failure): boolean {
	return status === 400 && namesTheCap.test(body) && /minimum|at least|greater than|output limit was reached/i.test(body);
}
