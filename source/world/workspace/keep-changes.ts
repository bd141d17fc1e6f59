import fs from 'node:fs';
import path from 'node:path';
import {limits} from '../../core/plan/limits.js';
import {removeTree} from '../../support/disk.js';
import {messageOf} from '../../support/input-error.js';
import {riskInFile} from '../../support/search-file.js';
import {startOf} from './baseline.js';
import {isSame} from './changes.js';
import {filesIn, manifestIn, type Manifest} from './kept-changes.js';
import {pathsToCompare} from './layered-tree.js';
import type {WorldPlace} from './layout.js';
import {bytesIn, writeTree, type Entry, type Tree} from './tree.js';
import {readSmallFile, type WorkspaceSecrets} from './workspace-secrets.js';

/** `failure` says why nothing was kept. `withheld` lists the files that were left out for their secrets. */
export type KeptChanges = {failure?: string; withheld: string[]};

/**
Saves all that sets a workspace apart from its template, setup's work and git's records too, for `applyChanges`. No
secret is written, even for a moment, since this may be killed.
*/
export function keepChanges(
	place: WorldPlace,
	left: Tree,
	destination: string,
	secrets: WorkspaceSecrets,
): KeptChanges {
	const {changed, removed} = differences(startOf(place), left);
	if (bytesIn(changed) > limits.keptWorkspaceBytes) {
		return {failure: `Its changes are larger than ${limits.keptWorkspaceBytes / 1024 / 1024} MB.`, withheld: []};
	}

	try {
		// A try whose record a power cut took may have left its own.
		removeTree(destination);
		const manifest: Manifest = {origin: place.origin, removed: removed.map(file => secrets.path(file)), modes: []};
		const untouched: Tree = new Map();
		const withheld: string[] = [];
		for (const [relative, entry] of changed) {
			const name = secrets.path(relative);
			const kept = whatToKeep(relative, entry, secrets);
			if (kept === 'nothing') {
				withheld.push(name);
				continue;
			}

			if (kept === 'all') {
				untouched.set(name, entry);
			} else {
				const target = path.join(filesIn(destination), name);
				fs.mkdirSync(path.dirname(target), {recursive: true});
				fs.writeFileSync(target, kept, {flag: 'wx', mode: entry.mode});
			}

			if (entry.kind === 'file' || entry.kind === 'directory') {
				manifest.modes.push([name, entry.kind, entry.mode]);
			}
		}

		writeTree(untouched, filesIn(destination));
		fs.writeFileSync(manifestIn(destination), JSON.stringify(manifest));
		return {withheld};
	} catch (error) {
		removeTree(destination);
		return {failure: secrets.path(messageOf(error)), withheld: []};
	}
}

/** What can be neither read nor copied, such as a pipe, counts as gone. */
function differences(start: Tree, left: Tree): {changed: Tree; removed: string[]} {
	const changed: Tree = new Map();
	const gone = new Set<string>();
	for (const file of pathsToCompare(start, left).toSorted()) {
		const [before, after] = [start.get(file), left.get(file)];
		if (before && before.kind !== after?.kind) {
			gone.add(file);
		}

		const isAsBefore =
			before?.kind === after?.kind &&
			before?.mode === after?.mode &&
			(after?.kind === 'directory' || isSame(before, after));
		if (after && after.kind !== 'other' && !isAsBefore) {
			changed.set(file, after);
		}
	}

	return {changed, removed: [...gone].filter(file => !gone.has(path.dirname(file)))};
}

function whatToKeep(relative: string, {kind, file}: Entry, secrets: WorkspaceSecrets): 'all' | 'nothing' | Buffer {
	if (kind === 'symlink') {
		const target = fs.readlinkSync(file);
		return secrets.path(target) === target ? 'all' : 'nothing';
	}

	if (kind === 'file' && secrets.isWithheld(relative)) {
		return 'nothing';
	}

	if (kind !== 'file' || secrets.secrets.length === 0) {
		return 'all';
	}

	const content = readSmallFile(file);
	if (!content) {
		return riskInFile(file, secrets.secrets, relative) ? 'nothing' : 'all';
	}

	const redacted = secrets.content(relative, content);
	return redacted === content ? 'all' : redacted;
}
