import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {codeOf, InputError} from '../support/input-error.js';

export type Owner = {pid: number; identity: string};

const takenOver = 'Another process has just taken over this run.';

/**
Makes this process the run's one writer, and returns the way to let go.

Each claim is a numbered symlink, which is made whole or not at all. Taking over from a dead owner makes the next
number, so of two runners that try at once only one succeeds.
*/
export function claimRun(runDirectory: string): () => void {
	const last = lastClaim(runDirectory);
	const owner = ownerOf(runDirectory, last);
	if (owner) {
		throw new InputError(`This run is still going, in process ${owner.pid}.`);
	}

	const claim = claimFile(runDirectory, last + 1);
	try {
		fs.symlinkSync(`${process.pid} ${identityOf(process.pid, runDirectory)}`, claim);
	} catch (error) {
		throw codeOf(error) === 'EEXIST' ? new InputError(takenOver) : error;
	}

	const release = (): void => {
		fs.rmSync(claim, {force: true});
	};

	// An owner that let go just as we looked leaves its number free for a third runner.
	if (claimsOn(runDirectory).some(other => other !== last + 1 && ownerOf(runDirectory, other))) {
		release();
		throw new InputError(takenOver);
	}

	return release;
}

export function liveOwner(runDirectory: string): Owner | undefined {
	return ownerOf(runDirectory, lastClaim(runDirectory));
}

const claimFile = (runDirectory: string, claim: number): string => path.join(runDirectory, `.owner-${claim}`);

function lastClaim(runDirectory: string): number {
	return Math.max(0, ...claimsOn(runDirectory));
}

function claimsOn(runDirectory: string): number[] {
	return fs.readdirSync(runDirectory).flatMap(name => /^\.owner-(\d{1,9})$/.exec(name)?.[1] ?? []).map(Number);
}

function ownerOf(runDirectory: string, claim: number): Owner | undefined {
	try {
		const [pid, ...rest] = fs.readlinkSync(claimFile(runDirectory, claim)).split(' ');
		const identity = rest.join(' ');
		return identity === identityOf(Number(pid), runDirectory) ? {pid: Number(pid), identity} : undefined;
	} catch {
		// No claim, or no such process.
		return undefined;
	}
}

/** Pids are reused and run folders are copied, so a claim names the process's birth and the folder too. */
function identityOf(pid: number, runDirectory: string): string {
	// Linux counts a birth from its boot. Elsewhere it is a date, and a laptop's host name changes with its network.
	return [process.platform === 'linux' ? os.hostname() : '', birthOf(pid), fs.statSync(runDirectory).ino].join(' ');
}

function birthOf(pid: number): string {
	if (process.platform !== 'linux') {
		return execFileSync('ps', ['-o', 'lstart=', '-p', String(pid)], {encoding: 'utf8', env: {...process.env, TZ: 'UTC', LC_ALL: 'C'}}).trim();
	}

	const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
	const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
	return fields[0] === 'Z' ? 'dead' : fields[19]!;
}
