import {stripVTControlCharacters} from 'node:util';

// Controls, and the marks that reorder or break a line.
const unprintable = /[^\P{Cc}\n]|[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
// Without it, the two words would run together, and the review could not see where a key starts.
const returnBetweenWords = /\r(?<=\w\r)(?=\w)/g;

/** Other people's text, with nothing left in it that a terminal would act on. */
export function safeText(text: string): string {
	return stripVTControlCharacters(text)
		.replaceAll(returnBetweenWords, ' ')
		.replaceAll('\t', '    ')
		.replaceAll(unprintable, '');
}

export function safeLine(text: string): string {
	return safeText(text)
		.replaceAll(/ *\n\s*/g, ' ')
		.trim();
}

/** JSON escapes the C0 controls only; a terminal also obeys DEL and C1. */
export function safeJson(value: unknown, indent = '\t'): string {
	return JSON.stringify(value, undefined, indent).replaceAll(
		/[\u007F-\u009F]/g,
		character => String.raw`\u00` + character.codePointAt(0)!.toString(16),
	);
}
