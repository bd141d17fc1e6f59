import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {buffer} from 'node:stream/consumers';
import {setTimeout as delay} from 'node:timers/promises';
import type {Redis} from 'ioredis';
import {digestOf, entryAt} from '../../../world/workspace/tree.js';
import {packKey} from '../keys.js';
import type {StoredPack} from '../messages.js';

/** TRIALGRID_CACHE may name a folder that has the user's own files too. Only these are a worker's. */
export const cachedPackName = /^[\da-f-]{36,}\.(?:tgz|partial)$/;

const pieceBytes = 1024 * 1024;
const mostCachedPacks = 8;
const lookAgainMs = 200;

const piecesOf = ({bytes}: StoredPack): number => Math.ceil(bytes / pieceBytes);

/** Renews a pack on the server, and uploads it only if it is not all there. */
export async function keepPack(redis: Redis, pack: StoredPack, file: string, keepMs: number): Promise<void> {
	const key = packKey(pack.name);
	const [pieces] = await Promise.all([redis.hlen(key), redis.pexpire(key, keepMs)]);
	if (pieces < piecesOf(pack)) {
		for (let piece = 0; piece < piecesOf(pack); piece++) {
			const start = piece * pieceBytes;
			const bytes = await buffer(fs.createReadStream(file, {start, end: start + pieceBytes - 1}));
			await Promise.all([redis.hset(key, piece, bytes), redis.pexpire(key, keepMs)]);
		}
	}
}

/** The pack's file in the cache, and whether it had to be fetched. */
export async function fetchPack(
	redis: Redis,
	pack: StoredPack,
	cache: string,
	signal: AbortSignal,
): Promise<{file: string; wasCached: boolean}> {
	const file = path.join(cache, `${pack.name}.tgz`);
	if (digestOf(entryAt(file)) === pack.digest) {
		fs.utimesSync(file, new Date(), new Date());
		return {file, wasCached: true};
	}

	fs.mkdirSync(cache, {recursive: true, mode: 0o700});
	prune(cache);
	const partial = path.join(cache, `${randomUUID()}.partial`);
	try {
		for (let piece = 0; piece < piecesOf(pack);) {
			const bytes = await redis.hgetBuffer(packKey(pack.name), String(piece));
			if (bytes) {
				fs.appendFileSync(partial, bytes);
				piece++;
			} else {
				// The server has lost it, and the runner will put it back.
				await delay(lookAgainMs, undefined, {signal});
			}
		}

		if (digestOf(entryAt(partial)) !== pack.digest) {
			throw new Error('The bench was damaged on its way through the queue.');
		}

		fs.renameSync(partial, file);
		return {file, wasCached: false};
	} finally {
		fs.rmSync(partial, {force: true});
	}
}

function prune(cache: string): void {
	const newestFirst = fs
		.readdirSync(cache)
		.filter(name => cachedPackName.test(name))
		.map(name => entryAt(path.join(cache, name)))
		.toSorted((a, b) => b.modifiedMs - a.modifiedMs);
	for (const {file} of newestFirst.slice(mostCachedPacks - 1)) {
		fs.rmSync(file, {force: true});
	}
}
