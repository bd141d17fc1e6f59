import {execFileSync} from 'node:child_process';
import {randomInt} from 'node:crypto';
import {setTimeout as delay} from 'node:timers/promises';

/** Polls until the condition gives something, and returns that. */
export async function until(condition, describe: string | (() => string) = condition.toString(), limitMs = 60_000) {
	const deadline = Date.now() + limitMs;
	for (;;) {
		const value = await condition();
		if (value) {
			return value;
		}

		if (Date.now() > deadline) {
			throw new Error(`Gave up waiting for ${typeof describe === 'function' ? describe() : describe}`);
		}

		await delay(20);
	}
}

/** A long sleep whose command line no other process has. */
export const uniqueSleep = () => `sleep 600.${randomInt(1e8, 1e9)}`;

export function listProcesses() {
	return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], {
		encoding: 'utf8',
		// Each container's command line holds a whole script, so a few dozen would pass Node's default limit.
		maxBuffer: Number.POSITIVE_INFINITY,
	})
		.trim()
		.split('\n')
		.map(line => {
			const [pid, parent, ...words] = line.trim().split(/\s+/);
			return {pid: Number(pid), parent: Number(parent), command: words.join(' ')};
		});
}

/** Live processes whose whole command line is this. */
export const countProcesses = commandLine => listProcesses().filter(({command}) => command === commandLine).length;
