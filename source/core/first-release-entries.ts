// A transcript of 0.1.0 says in words what later ones say in fields. Only this file reads those words, and it must be
// given no later transcript, since an agent can write the same words.
import {onlyIfTrue} from '../support/plain-data.js';
import type {RecordedEntry} from './transcript.js';

const hasClipMark = (text: string): true | undefined => onlyIfTrue(/\n\[… \d+ characters left out …]\n/.test(text));

/** An entry of 0.1.0, with the fields that it would have today. */
export function upgradeEntry<Entry extends RecordedEntry>(entry: Entry): Entry {
	return {...entry, ...missingFields(entry)};
}

function missingFields(entry: RecordedEntry): Partial<RecordedEntry> {
	if (entry.kind === 'assistant') {
		return {};
	}

	if (entry.kind !== 'note') {
		return {isClipped: entry.isClipped ?? hasClipMark(entry.text)};
	}

	const {topic, text} = entry;
	if (topic === 'exec') {
		// Nothing shows where a command of several lines ends, so its first line may be only a part of it.
		const firstLine = text.split('\n', 1)[0]!;
		return {
			input: firstLine.slice('$ '.length),
			isInputClipped: true,
			failed: !text.endsWith('[exited with code 0]'),
			isClipped: hasClipMark(text.slice(firstLine.length + 1)),
		};
	}

	if (topic === 'limit') {
		return {isFull: onlyIfTrue(text.startsWith('The transcript'))};
	}

	return topic === 'command' ? {isClipped: hasClipMark(text)} : {};
}

/** What a command agent printed and how it exited, from the text of its `command` note. */
export function commandResultIn(text: string): {output: string; exitCode: number} {
	const [, output = '', code] = /^(.*?)\n?\[exited with code (\d+)]$/s.exec(text) ?? [];
	return {output, exitCode: Number(code ?? 1)};
}
