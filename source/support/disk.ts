import {spawnSync} from 'node:child_process';
import fs from 'node:fs';

/** In bytes. A file system that does not say, or has no size, is taken to have room. */
export function roomAt(folder: string): {free: number; used: number} {
	try {
		const {bsize, blocks, bfree, bavail} = fs.statfsSync(folder);
		if (blocks > 0) {
			return {free: bavail * bsize, used: (blocks - bfree) * bsize};
		}
	} catch {}

	return {free: Number.POSITIVE_INFINITY, used: 0};
}

export function removeTree(root: string): void {
	try {
		fs.rmSync(root, {recursive: true, force: true, maxRetries: 2});
	} catch {
		// Read-only folders, as Go's module cache has, or paths too long for Node.
		spawnSync('/bin/sh', ['-c', 'chmod -R u+rwx -- "$0"; rm -rf -- "$0"', root]);
	}
}
