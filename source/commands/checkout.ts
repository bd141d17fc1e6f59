import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import type {KeptFiles} from '../core/events.js';
import type {Plan} from '../core/plan/plan.js';
import {trialAt} from '../core/results/state.js';
import {WorkspaceSource} from '../sources/bench/workspace-source.js';
import {benchRootOfRun} from '../store/journal/layout.js';
import {StoredRun} from '../store/runs/open-run.js';
import {TryFiles} from '../store/runs/try-files.js';
import {removeTree} from '../support/disk.js';
import {benchEnvironment} from '../support/environment.js';
import {exitCodes} from '../support/exit-codes.js';
import {InputError, messageOf} from '../support/input-error.js';
import {shownPath} from '../support/paths.js';
import {safeLine} from '../support/safe-text.js';
import {openShell, sandboxForShell} from '../world/sandbox/open-shell.js';
import {holdTemplate, isCached, worldsCache} from '../world/workspace/cache.js';
import {applyChanges, readManifest, type Origin} from '../world/workspace/kept-changes.js';
import {copyTree} from '../world/workspace/tree.js';
import {chooseRun} from './choose-run.js';
import type {Action, Flags} from './flags.js';
import {slotNamed} from './names.js';
import {print, printProblem} from './output.js';
import {readCount} from './overrides.js';

const checkout: Action = async ([id = '', folder], flags) => {
	if (flags.shell && folder !== undefined) {
		throw new InputError('--shell makes a copy of its own, and deletes it. Leave out the folder, or --shell.');
	}

	const run = new StoredRun(chooseRun(flags.run));
	if (flags.shell) {
		await shellInCopy(run, id, flags);
	} else {
		const destination = path.resolve(folder ?? id);
		await rebuild(run, id, flags, destination);
		print(`The workspace of ${id} is in ${safeLine(shownPath(destination))}.`);
	}

	return exitCodes.fine;
};

async function shellInCopy(run: StoredRun, id: string, flags: Flags): Promise<void> {
	const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'trialgrid-shell-')));
	try {
		const workspace = path.join(scratch, 'workspace');
		await rebuild(run, id, flags, workspace);
		const setup = await sandboxForShell({root: benchRootOfRun(run.directory), sealed: [], scratch});
		print(`This is a copy of what ${id} left, in a sandbox with no network. It is deleted when you exit.`);
		await openShell(setup, scratch, workspace);
	} finally {
		removeTree(scratch);
	}
}

async function rebuild({state, directory}: StoredRun, id: string, flags: Flags, destination: string): Promise<void> {
	const trial = trialAt(state, slotNamed(state.plan, id));
	const tries = trial ? [...trial.earlier, trial.latest] : [];
	const tryNumber = readCount('try', flags.try, Math.max(1, tries.length)) ?? tries.length;
	const chosen = tries[tryNumber - 1];
	const refusal = (reason: string): InputError => new InputError(`${id} cannot be checked out. ${reason}`);
	if (!chosen || chosen.status === 'running') {
		throw refusal(chosen ? 'It has not ended.' : 'It has not started.');
	}

	const {changes, workspace, problem} = chosen.evidence ?? {};
	const name = changes ?? workspace;
	if (name === undefined) {
		const notRetained = "Its workspace was not kept. To keep every trial's, set workspace.retain to 'always'.";
		throw refusal(problem ?? (chosen.evidence ? notRetained : 'It left no workspace.'));
	}

	const kept = new TryFiles(directory, id, tryNumber).locate(name);
	if (kept === undefined) {
		throw refusal("What it kept is no longer in the run's folder.");
	}

	const isThere = refuseUnlessEmpty(destination);
	try {
		if (changes === undefined) {
			copyTree(kept, destination);
		} else {
			await copyTemplate(readManifest(kept).origin, benchRootOfRun(directory), destination);
			applyChanges(kept, destination);
		}
	} catch (error) {
		// Half a workspace would mislead.
		const made = isThere ? fs.readdirSync(destination).map(file => path.join(destination, file)) : [destination];
		for (const file of made) {
			removeTree(file);
		}

		throw refusal(messageOf(error));
	}

	warnOfGaps(state.plan, chosen.evidence!);
}

function warnOfGaps(plan: Plan, {withheld, isDiffRedacted}: KeptFiles): void {
	if (plan.harbor) {
		printProblem('warning', "Its world was a container's image. These are only the files that changed, from its root.");
	}

	if (withheld) {
		printProblem('warning', `These may hold secrets, so they are not as the trial left them: ${withheld.join(', ')}.`);
	} else if (isDiffRedacted) {
		printProblem('warning', 'A secret, or a file that could not be searched for one, was taken out of its files.');
	}
}

/** Returns whether the folder exists. */
function refuseUnlessEmpty(destination: string): boolean {
	const stats = fs.statSync(destination, {throwIfNoEntry: false});
	if (stats && !(stats.isDirectory() && fs.readdirSync(destination).length === 0)) {
		throw new InputError(`${shownPath(destination)} exists already. Name a new folder, or an empty one.`);
	}

	return stats !== undefined;
}

/** It comes from the cache, or else from the bench if that is as it was. */
async function copyTemplate(origin: Origin | undefined, root: string, destination: string): Promise<void> {
	fs.mkdirSync(destination, {recursive: true});
	if (!origin) {
		return;
	}

	const entry = path.join(worldsCache(benchEnvironment(root, process.env)), origin.key);
	const notCached = "What it started from is not in this machine's cache";
	if (isCached(entry)) {
		const {template, content, release} = await holdTemplate(entry, async () => {
			throw new Error(`${notCached}.`);
		});
		try {
			copyTree(template, destination);
		} finally {
			release();
		}

		if (content !== origin.content) {
			printProblem('warning', 'The workspace has been prepared again since, and what "prepare" made is not the same.');
		}

		return;
	}

	if (origin.prepare !== undefined) {
		throw new Error(`${notCached}. Run its task here once, with the bench as it was, to prepare that again.`);
	}

	const source = sourceOf(origin, root);
	if (source?.key !== origin.key) {
		const now = source ? 'has changed since' : 'cannot be read';
		throw new Error(`${notCached}, and the bench's ${origin.source} ${now}. Put that back as it was.`);
	}

	source.copyTo(destination);
}

function sourceOf({source = '', ref}: Origin, root: string): WorkspaceSource | undefined {
	try {
		return new WorkspaceSource({root, source, folder: fs.realpathSync(path.resolve(root, source)), ref});
	} catch {
		return undefined;
	}
}

export default checkout;
