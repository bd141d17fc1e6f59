import process from 'node:process';
import {paint} from '../reports/paint.js';
import {safeText} from '../support/safe-text.js';

export function print(...lines: string[]): void {
	process.stdout.write(lines.join('\n') + '\n');
}

export function printAside(line: string): void {
	process.stderr.write(line + '\n');
}

export function printProblem(label: 'error' | 'warning', message: string): void {
	const colour = process.stderr.isTTY ? paint[label === 'error' ? 'bad' : 'warning'] : paint.plain;
	printAside(`${colour(`${label}:`)} ${safeText(message)}`);
}

/** A log or a pipe has no right edge. */
export function outputWidth(): number {
	return process.stdout.isTTY && process.stdout.columns > 0 ? process.stdout.columns : Number.POSITIVE_INFINITY;
}
