import fs from 'node:fs';
import path from 'node:path';
import {kindOf, openPlainly} from '../../../../support/listed-files.js';
import type {FileEntry} from '../types.js';
import {mounts} from './layer.js';
import type {User} from './users.js';

type Listing = {isDeep: boolean; changedSinceMs?: number};

/** Describes those of the paths that exist, and if asked what is below them. It follows no symlink that it lists. */
export function listFiles(paths: string[], {isDeep, changedSinceMs = 0}: Listing): FileEntry[] {
	const entries: FileEntry[] = [];
	const waiting = [...paths];
	// The loop also visits the paths that it appends.
	for (const file of waiting) {
		try {
			const stats = fs.lstatSync(file);
			if (stats.ctimeMs >= changedSinceMs) {
				const target = stats.isSymbolicLink() ? fs.readlinkSync(file) : undefined;
				entries.push({path: file, kind: kindOf(stats), mode: stats.mode & 0o777, size: stats.size, target});
			}

			for (const name of isDeep && stats.isDirectory() ? fs.readdirSync(file) : []) {
				waiting.push(path.join(file, name));
			}
		} catch {
			// There is no such file, or a service has just removed it.
		}
	}

	return entries;
}

/** Returns a part of a file, in Base64. */
export function readPart(file: string, offset: number, length: number): string {
	const descriptor = openPlainly(file);
	try {
		const part = Buffer.allocUnsafe(length);
		return part.toString('base64', 0, fs.readSync(descriptor, part, 0, length, offset));
	} finally {
		fs.closeSync(descriptor);
	}
}

/** Replaces whatever is at the entry's path, a symlink too. Only a folder that is there already stays as it is. */
export function placeEntry({path: file, kind, mode, target}: FileEntry, base64: string, owner?: User): void {
	if (kind === 'directory' && fs.lstatSync(file, {throwIfNoEntry: false})?.isDirectory()) {
		return;
	}

	fs.mkdirSync(path.dirname(file), {recursive: true});
	fs.rmSync(file, {recursive: true, force: true});
	if (kind === 'symlink') {
		fs.symlinkSync(target!, file);
	} else if (kind === 'directory') {
		fs.mkdirSync(file);
		fs.chmodSync(file, mode);
	} else {
		fs.writeFileSync(file, base64, {encoding: 'base64', flag: 'wx'});
		fs.chmodSync(file, mode);
	}

	if (owner) {
		fs.lchownSync(file, owner.uid, owner.gid);
	}
}

/** Puts an empty folder in place of whatever is at the path. A volume cannot be removed, so it is emptied. */
export function makeEmptyFolder(folder: string, mode: number): void {
	const isMounted = mounts().some(({point}) => point === folder);
	for (const file of isMounted ? fs.readdirSync(folder).map(name => path.join(folder, name)) : [folder]) {
		fs.rmSync(file, {recursive: true, force: true});
	}

	fs.mkdirSync(folder, {recursive: true});
	fs.chmodSync(folder, mode);
}
