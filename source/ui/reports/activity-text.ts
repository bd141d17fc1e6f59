import type {Activity} from '../../core/results/feed.js';
import {cut, widthOf} from '../../support/fit.js';
import {safeLine} from '../../support/safe-text.js';

const quietAfterMs = 2000;

/** What a running trial is doing, in a few words. */
export function activityText({doing, heardAt, streaming}: Activity, now: number): string {
	if (doing.until !== undefined) {
		return `${safeLine(doing.text)}, ${Math.max(0, Math.ceil((doing.until - now) / 1000))} s`;
	}

	const silence = now - heardAt >= quietAfterMs ? `, ${Math.floor((now - heardAt) / 1000)} s` : '';
	if (streaming && !doing.isThinking) {
		return silence ? `reply stalled${silence}` : 'writing a reply';
	}

	return `${doing.kind === 'tests' ? 'grading: ' : ''}${safeLine(doing.text)}${silence}`;
}

const jsonKey = /[{,]\s*"[\w-]{1,40}"\s*:\s*/;
const escapes: Record<string, string> = {n: '\n', t: '\t', r: ''};

/** A tool call streams as JSON, of which only the values are worth reading. The stream's start may be gone. */
export function streamedText(streaming: string): string {
	const isInsideValue = !streaming.includes('\n') && /\\["n]/.test(streaming);
	const start = isInsideValue && !streaming.includes('{"') ? 0 : streaming.search(/{\s*(?:"|$)/);
	if (start === -1) {
		return streaming;
	}

	const values = streaming
		.slice(start)
		.replace(/(?<!\\)(?:{|",)\s*(?:"[\w-]*"?)?$/, '')
		.split(jsonKey)
		.map(value => value.replaceAll(/^[\s"[]+|(?<!\\)["\]}]+$/g, ''))
		.map(value => value.replaceAll(/\\(.?)/g, (_, sign: string) => escapes[sign] ?? sign));
	return [streaming.slice(0, start), values.filter(Boolean).join(' ')].filter(Boolean).join('\n');
}

/** The last whole words of a reply that is arriving. */
export function wordsBeingWritten({streaming, heardAt}: Activity, now: number, width: number): string | undefined {
	const words = now - heardAt < quietAfterMs ? safeLine(streamedText(streaming).slice(-2 * width)) : '';
	if (!words) {
		return undefined;
	}

	return widthOf(words) <= width ? words : cut(words, width, 'start').replace(/^…\S{0,12} /, '…');
}
