import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {cachedPackName} from '../runner/queue/pack/transfer.js';
import {sentHistoriesIn} from '../sources/bench/workspace-source.js';
import {liveRuns} from '../store/control/live-runs.js';
import {listRuns, nearestRunsRoot} from '../store/journal/find-run.js';
import {isRunId, runsDirectory} from '../store/journal/layout.js';
import {claimRun} from '../store/journal/owner.js';
import {openBeginning} from '../store/runs/open-run.js';
import {cacheRoot} from '../support/cache-root.js';
import {removeTree} from '../support/disk.js';
import {benchEnvironment} from '../support/environment.js';
import {exitCodes} from '../support/exit-codes.js';
import {isFolder} from '../support/find-files.js';
import {plural} from '../support/format.js';
import {InputError} from '../support/input-error.js';
import {removeUnlessUsed, worldsCache} from '../world/workspace/cache.js';
import {readTree, storedBytesIn} from '../world/workspace/tree.js';
import {liveAmong} from './choose-run.js';
import type {Action} from './flags.js';
import {print} from './output.js';

/** `remove` returns false if the folder is in use. */
type Heap = {noun: string; folders: string[]; remove: (folder: string) => boolean};

// TRIALGRID_CACHE may name a folder that has the user's own files too, so only trialgrid's names are removed.
const worldName = /^[\da-f]{32}(?:\.removed)*$/;

const clean: Action = async ([directory], {keepRuns}) => {
	if (directory !== undefined && !isFolder(directory)) {
		throw new InputError(`There is no folder at ${directory}.`);
	}

	if (keepRuns !== undefined && !/^\d+$/.test(keepRuns)) {
		throw new InputError(`--keep-runs must be a whole number, such as 10, but got "${keepRuns}".`);
	}

	const root = directory === undefined ? nearestRunsRoot(process.cwd()) : path.resolve(directory);
	const environment = benchEnvironment(root, process.env);
	// A renamed run is someone's baseline.
	const runs = listRuns(root).filter(run => path.dirname(run) === runsDirectory(root) && isRunId(path.basename(run)));
	const isAnyLive = liveRuns().length > 0 || liveAmong(runs).length > 0;
	const removeIfIdle = (folder: string): boolean => {
		if (!isAnyLive) {
			removeTree(folder);
		}

		return !isAnyLive;
	};

	const fetched = within(path.resolve(cacheRoot(environment), 'benches'), cachedPackName);
	const packs = [...fetched, ...within(sentHistoriesIn(root))];
	const heaps: Heap[] = [
		{noun: 'cached workspace', folders: within(worldsCache(environment), worldName), remove: removeUnlessUsed},
		{noun: "fleet's pack", folders: packs, remove: removeIfIdle},
	];
	const old = keepRuns === undefined ? [] : runs.slice(0, Math.max(0, runs.length - Number(keepRuns)));
	const studies = old.filter(run => isOfStudy(run));
	heaps.push({noun: 'run', folders: old.filter(run => !studies.includes(run)), remove: removeRun});

	const lines = heaps.flatMap(heap => clear(heap));
	if (studies.length > 0) {
		lines.push(`Kept ${plural(studies.length, 'run')} of a study, whose record must stay whole.`);
	}

	print(...(lines.length > 0 ? lines : ['There is nothing to remove.']));
	return exitCodes.fine;
};

function within(folder: string, pattern = /./): string[] {
	const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
	return names.filter(name => pattern.test(name)).map(name => path.join(folder, name));
}

function clear({noun, folders, remove}: Heap): string[] {
	let bytes = 0;
	let removed = 0;
	for (const folder of folders) {
		const stats = fs.lstatSync(folder, {throwIfNoEntry: false});
		const size = stats?.isDirectory() ? storedBytesIn(readTree(folder)) : (stats?.size ?? 0);
		if (remove(folder)) {
			bytes += size;
			removed++;
		}
	}

	const megabytes = (bytes / 1024 / 1024).toFixed(1);
	return [
		...(removed > 0 ? [`Removed ${plural(removed, noun)} (${megabytes} MB).`] : []),
		...(removed < folders.length ? [`Kept ${plural(folders.length - removed, noun)} in use.`] : []),
	];
}

/** The run is claimed first, so that no one can be running it, or begin to resume it. */
function removeRun(run: string): boolean {
	let release: () => void;
	try {
		release = claimRun(run);
	} catch (error) {
		if (error instanceof InputError) {
			return false;
		}

		throw error;
	}

	removeTree(run);
	release();
	return true;
}

function isOfStudy(run: string): boolean {
	try {
		return openBeginning(run).plan.study !== undefined;
	} catch {
		return false;
	}
}

export default clean;
