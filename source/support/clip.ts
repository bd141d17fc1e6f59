/** Keeps the two ends of a long text, where the command and its verdict usually are. */
export function clip(text: string, limit: number): string {
	if (text.length <= limit) {
		return text;
	}

	const half = Math.floor(limit / 2);
	// A character outside the basic plane is two units, and half of one is not text.
	const start = text.slice(0, half).replace(/[\uD800-\uDBFF]$/, '');
	const end = text.slice(-half).replace(/^[\uDC00-\uDFFF]/, '');
	return `${start}\n[… ${text.length - start.length - end.length} characters left out …]\n${end}`;
}

/** For a record that must say if it is whole. The text cannot, since anyone may have written the mark into it. */
export function clipAndFlag(text: string, limit: number): {text: string; isClipped?: true} {
	return text.length <= limit ? {text} : {text: clip(text, limit), isClipped: true};
}
