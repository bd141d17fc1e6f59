import {clamp, type Interval} from '../results/statistics.js';
import {paint, type Paint} from './paint.js';

const eighths = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

/** `held` is a further share, drawn shaded: reserved, or still under way. */
export function bar(share: number, width: number, colour: Paint, held = 0): string {
	const steps = Math.floor(clamp(share || 0, 0, 1) * width * 8);
	const solid = '█'.repeat(Math.floor(steps / 8)) + eighths[steps % 8]!;
	const shaded = clamp(Math.round((share + held) * width) - solid.length || 0, 0, width - solid.length);
	return colour(solid + '▒'.repeat(held > 0 ? shaded : 0)) + paint.faint('░'.repeat(width - solid.length - (held > 0 ? shaded : 0)));
}

/** A value and its interval, on a scale. */
export function whisker(value: number, interval: Interval | null, [low, high]: Interval, width: number): string {
	const column = (point: number): number => clamp(Math.round((point - low) / (high - low) * (width - 1)) || 0, 0, width - 1);
	const [from, centre, to] = [interval?.[0] ?? value, value, interval?.[1] ?? value].map(point => column(point)) as [number, number, number];
	return paint.faint('·'.repeat(from)) + paint.active(`${'━'.repeat(centre - from)}●${'━'.repeat(to - centre)}`) + paint.faint('·'.repeat(width - 1 - to));
}
