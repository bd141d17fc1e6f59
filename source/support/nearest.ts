import {closest, distance} from 'fastest-levenshtein';

/** A closing sentence for a message about an unknown name. */
export function suggest(name: string, known: readonly string[]): string {
	if (known.length === 0) {
		return '';
	}

	const nearest = closest(name, known);
	if (distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 3)) {
		return `Did you mean "${nearest}"?`;
	}

	return `Known: ${known.slice(0, 14).join(', ')}${known.length > 14 ? ', …' : ''}.`;
}
