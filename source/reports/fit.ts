import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

export {default as widthOf} from 'string-width';

export function cut(text: string, width: number, position: 'start' | 'middle' | 'end' = 'end'): string {
	return stringWidth(text) <= width ? text : cliTruncate(text, width, {position});
}

/** Exactly `width` columns. */
export function fit(text: string, width: number, align: 'left' | 'right' = 'left'): string {
	const shown = cut(text, width);
	const padding = ' '.repeat(Math.max(0, width - stringWidth(shown)));
	return align === 'left' ? shown + padding : padding + shown;
}

export function wrap(text: string, width: number): string[] {
	return Number.isFinite(width) ? wrapAnsi(text, Math.max(1, width), {hard: true, trim: true}).split('\n') : text.split('\n');
}
