import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {sourceOf, type Source} from './sources.js';

/** The size of each file of a download, by name. */
export type Manifest = Record<string, number>;

export const manifestName = '.manifest.json';

/** Nothing unless the whole dataset is there, as it was downloaded. */
export function cachedDataFile(name: string, environment: NodeJS.ProcessEnv): string | undefined {
	const source = sourceOf(name);
	const folder = source && cacheFolder(name, source, environment);
	return folder && isComplete(folder, source) ? path.join(folder, source.dataFile) : undefined;
}

export function cacheFolder(name: string, {revision}: Source, environment: NodeJS.ProcessEnv): string {
	return path.resolve(cacheRoot(environment), 'datasets', name, revision);
}

export function cacheRoot({TRIALGRID_CACHE = '', XDG_CACHE_HOME = '', HOME = ''}: NodeJS.ProcessEnv): string {
	// The XDG specification has a relative path ignored.
	return TRIALGRID_CACHE || path.join(path.isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : path.join(HOME || os.homedir(), '.cache'), 'trialgrid');
}

export function isComplete(folder: string, {files}: Source): boolean {
	try {
		const manifest = JSON.parse(fs.readFileSync(path.join(folder, manifestName), 'utf8')) as Manifest;
		const names = [...files.map(file => path.posix.basename(file.path)), ...Object.keys(manifest)];
		return names.every(name => fs.statSync(path.join(folder, name)).size === manifest[name]);
	} catch {
		return false;
	}
}
