import {spawn, type ChildProcess} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {setTimeout as delay} from 'node:timers/promises';
import type {Start} from '../../run-command.js';
import type {Shell} from '../types.js';
import {findUser, type User} from './users.js';

type Running = {pid: number; parent: number; session: number; name: string};

// Node drops a child's other groups when it changes its user, so a second Node takes them on first.
const joinGroups = `
const [user, file, ...words] = process.argv.slice(1);
const {uid, gid, groups, nodeOptions} = JSON.parse(user);
process.title = 'trialgrid-shell';
process.setgroups(groups);
process.setgid(gid);
process.setuid(uid);
const env = {...process.env, NODE_OPTIONS: nodeOptions};
const {status, signal} = child_process.spawnSync(file, words, {stdio: 'inherit', env});
process.exitCode = status ?? 128 + os.constants.signals[signal];`;

// An ENTRYPOINT ends its work with one of these.
const keepingOpen = new Set(['sleep infinity', 'sh -c sleep infinity', 'tail -f /dev/null']);

const commands = new Map<ChildProcess, string>();

export const userOf = ({user}: Shell): User | undefined => (user === undefined ? undefined : findUser(user));

/** Starts programs as the shell's user, in its folder and with its variables. */
export function starterFor(shell: Shell): Start {
	return (words, options) => {
		const user = userOf(shell);
		const cwd = path.resolve(shell.cwd, options.cwd ?? '.');
		if (!fs.existsSync(cwd)) {
			throw new Error(`The container has no folder ${cwd}.`);
		}

		const env = exemptLoopback({...process.env, ...(user && {HOME: user.home}), ...shell.environment, ...options.env});
		const child = spawnAs(user, words, cwd, env);
		commands.set(child, shell.id);
		child.on('exit', () => commands.delete(child)).on('error', () => commands.delete(child));
		return child;
	};
}

function spawnAs(user: User | undefined, words: string[], cwd: string, env: NodeJS.ProcessEnv): ReturnType<Start> {
	if (!user || user.uid === 0 || user.groups.length === 0) {
		return spawn(words[0]!, words.slice(1), {cwd, env, detached: true, uid: user?.uid, gid: user?.gid});
	}

	// The image's options are meant for its own Node.
	const identity = JSON.stringify({...user, nodeOptions: env.NODE_OPTIONS});
	const options = {cwd, env: {...env, NODE_OPTIONS: undefined}, detached: true};
	return spawn(process.execPath, ['--eval', joinGroups, identity, ...words], options);
}

/** The engine may have given the container a proxy, which could not reach the gateway. */
function exemptLoopback(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
	if (!Object.entries(env).some(([name, value]) => value && /^(?:https?|all)_proxy$/i.test(name))) {
		return env;
	}

	const exempt = [env.no_proxy ?? env.NO_PROXY, '127.0.0.1', 'localhost'].filter(Boolean).join(',');
	return {...env, NO_PROXY: exempt, no_proxy: exempt};
}

/**
Kills the commands that a shell is still running, with all their descendants. What an ended command left in the
background has process 1 for its parent, and so lives on.
*/
export function stopCommands(shellId: string): void {
	const roots = [...commands].filter(([, id]) => id === shellId).map(([child]) => child.pid!);
	const frozen = new Set<number>();
	// Each generation is frozen before its children are listed, so that none can fork its way out.
	for (let found = roots; found.length > 0;) {
		for (const pid of found) {
			frozen.add(pid);
			signal(pid, 'SIGSTOP');
		}

		found = listProcesses()
			.filter(running => frozen.has(running.parent) && !frozen.has(running.pid) && !passesOutputOn(running))
			.map(({pid}) => pid);
	}

	for (const pid of frozen) {
		signal(pid, 'SIGKILL');
	}
}

/** A command's output goes through `cat`. Without it, a service would die at the next line that it printed. */
function passesOutputOn({name}: Running): boolean {
	return name === 'cat';
}

/** Is anything running but this process, and the `sleep` with which an image's ENTRYPOINT keeps its container open? */
export async function hasServices(): Promise<boolean> {
	const isOurs = ({pid, session}: Running): boolean =>
		pid === 1 || pid === process.pid || ([...commands.keys()].some(child => child.pid === session) && isIdle(pid));
	const isQuiet = (): boolean => listProcesses().every(running => isOurs(running));
	// A command's pipes take a moment to wind down after it.
	for (let tries = 0; tries < 10 && !isQuiet(); tries++) {
		await delay(20);
	}

	return !isQuiet();
}

export function hasHandedOver(): boolean {
	return listProcesses().some(({pid}) => keepingOpen.has(commandOf(pid) ?? ''));
}

function isIdle(pid: number): boolean {
	const command = commandOf(pid);
	return command === undefined || command === 'cat' || keepingOpen.has(command);
}

function commandOf(pid: number): string | undefined {
	try {
		return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
	} catch {
		// The process has just ended.
		return undefined;
	}
}

function listProcesses(): Running[] {
	return fs.readdirSync('/proc').flatMap(entry => {
		try {
			const status = fs.readFileSync(`/proc/${entry}/stat`, 'utf8');
			const [, pid, name, parent, session] = /^(\d+) \((.*)\) \S (\d+) \d+ (\d+) /s.exec(status)!;
			return {pid: Number(pid), parent: Number(parent), session: Number(session), name: name!};
		} catch {
			// The entry is no process, or the process has just ended.
			return [];
		}
	});
}

function signal(pid: number, name: NodeJS.Signals): void {
	try {
		process.kill(pid, name);
	} catch {
		// The process has ended already.
	}
}
