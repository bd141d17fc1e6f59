import {spawnSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import process from 'node:process';
import {hasMarkedBesides, markVariable, newMark} from '../../source/support/marked-processes.js';
import {markedContainers} from './docker.js';
import {listProcesses, until} from './wait.js';

export const faultSeed = Number(process.env.TRIALGRID_FAULT_SEED ?? 1);

/** How many faults to cause: the quick number, unless more are asked for. */
export const faultRounds = (quick: number) => Number(process.env.TRIALGRID_FAULT_ROUNDS ?? quick);

/** The choices of one test. AVA prints the logged seed with a failure. */
export function seededChoices(t) {
	t.log(`TRIALGRID_FAULT_SEED=${faultSeed}`);
	let draws = 0;
	const below = (limit: number) =>
		createHash('sha256').update(`${faultSeed} ${t.title} ${draws++}`).digest().readUInt32BE() % limit;
	return {below, oneOf: <Item>(items: Item[]) => items[below(items.length)]};
}

/** The mounts at or of a folder, in any process's namespace. */
export function mountsOf(folder: string): string[] {
	const {stdout} = spawnSync('sh', ['-c', 'grep -hsF "$0" /proc/[0-9]*/mountinfo', folder], {encoding: 'utf8'});
	return [...new Set(stdout.split('\n').filter(Boolean))];
}

/** Call before the bench runs. Gives a wait for all that its runs started, or made outside their folders, to be gone. */
export function watchLeftovers(bench, ...commands: string[]) {
	const mark = newMark();
	const live = `${bench.temporary}-live`;
	fs.mkdirSync(live, {mode: 0o700});
	Object.assign(bench.env, {[markVariable]: mark, TRIALGRID_LIVE_DIR: live});
	const leftovers = () => [
		...fs.readdirSync(bench.temporary),
		...fs.readdirSync(live).filter(name => name.endsWith('.run')),
		...listProcesses()
			.map(({command}) => command)
			.filter(command => command.includes(bench.temporary) || commands.includes(command)),
		...(hasMarkedBesides(mark, 0) ? ['a marked process'] : []),
	];
	// These cost more to look for, and the rest outlast them.
	const slowToFind = () => [
		...(bench.env.DOCKER_HOST ? markedContainers(bench) : []),
		...mountsOf(bench.temporary + '/'),
	];
	return async () =>
		until(
			() => leftovers().length === 0 && slowToFind().length === 0,
			() => `these to go: ${[...leftovers(), ...slowToFind()].join(', ')}`,
		);
}
