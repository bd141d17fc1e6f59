import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {roomAt} from '../../support/disk.js';
import {kindOf, openPlainly, type FileKind} from '../../support/listed-files.js';

/** `other` is what can be neither read nor copied: a pipe, a socket, a locked folder, a name that is not UTF-8. */
export type Entry = {
	kind: FileKind;
	file: string;
	size: number;
	mode: number;
	modifiedMs: number;
	/** When its inode last changed, and that inode's number. */
	changedMs: number;
	serial: number;
	/** This is set for a sparse file: the room that it takes on the disk. */
	storedBytes?: number;
	/** This is set for a file with more than one name. */
	inode?: number;
};

/** A tree holds entries by relative path, with parents before their children. */
export type Tree = Map<string, Entry>;

/** Never follows a symlink. A missing folder is an empty tree. */
export function readTree(root: string | undefined, skips?: (relative: string) => boolean): Tree {
	const tree: Tree = new Map();
	if (root === undefined || !fs.existsSync(root) || entryAt(root).kind === 'other') {
		return tree;
	}

	// The loop also visits the folders that it appends.
	const folders = [''];
	for (const folder of folders) {
		for (const name of namesIn(path.join(root, folder))) {
			const relative = folder ? `${folder}/${name}` : name;
			if (!skips?.(relative)) {
				const entry = entryAt(path.join(root, relative));
				tree.set(relative, entry);
				if (entry.kind === 'directory') {
					folders.push(relative);
				}
			}
		}
	}

	return tree;
}

export function namesIn(folder: string): string[] {
	try {
		return fs.readdirSync(folder).toSorted();
	} catch {
		// A process that is still at work has just removed it.
		return [];
	}
}

const smallestHoleBytes = 16 * 1024 * 1024;

export function entryAt(file: string): Entry {
	try {
		const stats = fs.lstatSync(file);
		if (!stats.isSymbolicLink()) {
			fs.accessSync(file, stats.isDirectory() ? fs.constants.R_OK | fs.constants.X_OK : fs.constants.R_OK);
		}

		const kind = kindOf(stats);
		const {size, mtimeMs: modifiedMs, ctimeMs: changedMs, ino: serial} = stats;
		const entry: Entry = {kind, file, size, mode: stats.mode & 0o777, modifiedMs, changedMs, serial};
		if (kind === 'file' && stats.size - stats.blocks * 512 > smallestHoleBytes) {
			entry.storedBytes = stats.blocks * 512;
		}

		if (kind === 'file' && stats.nlink > 1) {
			entry.inode = stats.ino;
		}

		return entry;
	} catch {
		return {kind: 'other', file, size: 0, mode: 0, modifiedMs: 0, changedMs: 0, serial: 0};
	}
}

export const isExecutable = ({kind, mode}: Entry): boolean => kind === 'file' && (mode & 0o100) !== 0;

export const bytesIn = (tree: Tree): number =>
	[...tree.values()].reduce((total, {kind, size}) => total + (kind === 'file' ? size : 0), 0);

export const storedBytesOf = (entry: Entry | undefined): number =>
	entry?.kind === 'file' ? (entry.storedBytes ?? entry.size) : 0;

/** Unlike `bytesIn`, this leaves out the holes of sparse files. */
export const storedBytesIn = (tree: Tree): number =>
	[...tree.values()].reduce((total, entry) => total + storedBytesOf(entry), 0);

/** A copy keeps a file's time to within a millisecond. A link's time is not compared. */
export function isUntouched(original: Entry | undefined, copy: Entry | undefined): boolean {
	if (!original || !copy) {
		return original === copy;
	}

	const hasSameTime = copy.kind === 'symlink' || Math.abs(original.modifiedMs - copy.modifiedMs) < 1;
	return original.kind === copy.kind && original.size === copy.size && hasSameTime;
}

/** Symlinks are copied as they read, so that a relative one stays inside the copy. Times are kept, for make and git. */
export function writeTree(tree: Tree, destination: string): void {
	const made = new Set<string>();
	fs.mkdirSync(destination, {recursive: true});
	// Failing part of the way would first fill the disk under every other trial.
	if (storedBytesIn(tree) > roomAt(destination).free) {
		const megabytes = Math.ceil(storedBytesIn(tree) / 1024 / 1024);
		throw Object.assign(new Error(`There is no room on the disk for a copy of ${megabytes} MB.`), {code: 'ENOSPC'});
	}

	for (const [relative, {kind, file, modifiedMs, storedBytes}] of tree) {
		const target = path.join(destination, relative);
		const folder = kind === 'directory' ? target : path.dirname(target);
		if (!made.has(folder)) {
			fs.mkdirSync(folder, {recursive: true});
			made.add(folder);
		}

		if (kind === 'symlink') {
			fs.symlinkSync(fs.readlinkSync(file, 'buffer'), target);
			fs.lutimesSync(target, modifiedMs / 1000, modifiedMs / 1000);
		} else if (kind === 'file') {
			if (storedBytes === undefined) {
				fs.copyFileSync(file, target, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
			} else {
				// Node would fill the holes in.
				execFileSync('/bin/cp', ['-Pp', file, target], {stdio: 'pipe'});
			}

			fs.utimesSync(target, modifiedMs / 1000, modifiedMs / 1000);
		}
	}
}

export function copyTree(source: string | undefined, destination: string): void {
	writeTree(readTree(source), destination);
}

const block = Buffer.allocUnsafe(256 * 1024);

export function digestOf({kind, file}: Entry): string {
	if (kind !== 'file') {
		return kind === 'symlink' ? fs.readlinkSync(file) : kind;
	}

	const hash = createHash('sha256');
	const descriptor = openPlainly(file);
	try {
		for (let count = fs.readSync(descriptor, block); count > 0; count = fs.readSync(descriptor, block)) {
			hash.update(block.subarray(0, count));
		}
	} finally {
		fs.closeSync(descriptor);
	}

	return hash.digest('hex');
}
