import fs from 'node:fs';
import path from 'node:path';
import {pipeline} from 'node:stream/promises';
import * as z from 'zod';
import {limits} from '../../../core/plan/limits.js';
import {removeTree, roomAt} from '../../../support/disk.js';
import {sum} from '../../../support/numbers.js';
import {riskInFile} from '../../../support/search-file.js';
import {secretIn, type Secrets} from '../../../support/secrets.js';
import type {Container} from './container.js';
import {copyOut, inBatches, sendEntry} from './copy.js';
import type {Difference} from './image-changes.js';
import type {ExactEntry, Shell} from './types.js';

const absolutePath = z.string().startsWith('/');

/** All that sets a container's files apart from its image's. Their contents are in one file, end to end. */
const endStateSchema = z.object({
	/** The engine's id of the image. Two builds of one Dockerfile may differ in any file. */
	image: z.string(),
	removed: z.array(absolutePath),
	/** A folder comes before what is in it. */
	entries: z.array(
		z.object({
			path: absolutePath,
			kind: z.enum(['file', 'directory', 'symlink']),
			mode: z.number(),
			size: z.int().nonnegative(),
			uid: z.number(),
			gid: z.number(),
			modifiedMs: z.number(),
			target: z.string().optional(),
			sameAs: absolutePath.optional(),
		}),
	),
});

/** `contents` is the path of that file. */
export type EndState = z.infer<typeof endStateSchema> & {contents: string};

/** The two files of an end state, in the folder of its try. */
export const endStateFiles = {list: 'container.json', contents: 'container.bin'};

export type EndStateRequest = {
	/** Where it is to be kept. */
	folder: string;
	secrets: Secrets;
	/** A folder for the files on their way. */
	scratch: string;
	/** The host's copy of a file, where it has one already. */
	copyOf: (file: string) => string | undefined;
};

/** `copy` is the host's folder that has the files, each at its path from the root. */
export type SavedFolder = {entries: ExactEntry[]; copy: string};

type Source = {container: Container; image: string; root: Shell; differences: Difference[]};

// The journal needs the same disk.
const spareBytes = 1024 * 1024 * 1024;

/**
Node cannot see extended attributes, of which access lists and capabilities are two. GNU tar marks a file that has any
with a star. An image without it is trusted only if it has no program that sets them.
*/
const findAttributes = `
if tar --version 2> /dev/null | grep -q GNU; then
	tar --xattrs --xattrs-include='*' --xattrs-exclude=security.selinux --no-recursion --null -PT - -cvvf /dev/null |
		grep '^.\\{10\\}\\*' | sed 's|^[^/]*/[^/]*||'
else
	command -v setfacl || command -v setcap || command -v setfattr
fi`;

const bytesOf = ({kind, size, sameAs}: ExactEntry): number => (kind === 'file' && sameAs === undefined ? size : 0);

export const contentBytesOf = (entries: ExactEntry[]): number => sum(entries.map(entry => bytesOf(entry)));

/** Keeps a container's end state whole, or throws the reason why it cannot and keeps nothing. */
export async function saveEndState(source: Source, request: EndStateRequest): Promise<void> {
	const {container, image, differences} = source;
	const {folder, secrets, scratch, copyOf} = request;
	const entries = await describe(source);
	const files = entries.filter(entry => bytesOf(entry) > 0);
	const bytes = contentBytesOf(files);
	checkSize(bytes, folder);
	const [unread] = await copyOut(
		container,
		files.filter(file => copyOf(file.path) === undefined),
		'/',
		scratch,
	);
	if (unread !== undefined) {
		throw new Error(`${unread} could not be read`);
	}

	const onHost = (file: string): string => copyOf(file) ?? path.join(scratch, file);
	const removed = differences.filter(({mark}) => mark === 'D').map(({file}) => file);
	const list = JSON.stringify({image, removed, entries});
	for (const file of files) {
		const risk = riskInFile(onHost(file.path), secrets, file.path);
		if (risk && 'unread' in risk) {
			throw new Error(`${file.path} could not be searched for secrets, since ${risk.unread}`);
		}

		if (risk) {
			throw new Error(`${file.path} holds a secret, which is never kept`);
		}
	}

	if (secretIn(list, secrets) !== undefined) {
		throw new Error("a file's name holds a secret, which is never kept");
	}

	const contents = path.join(folder, endStateFiles.contents);
	try {
		await pipeline(async function* () {
			for (const file of files) {
				yield* fs.createReadStream(onHost(file.path));
			}
		}, fs.createWriteStream(contents));
		if (fs.statSync(contents).size !== bytes) {
			throw new Error('its files changed while they were being read');
		}

		fs.writeFileSync(path.join(folder, endStateFiles.list), list);
	} catch (error) {
		removeTree(contents);
		throw error;
	}
}

async function describe({container, root, differences}: Source): Promise<ExactEntry[]> {
	const {inside} = container;
	const mounted = await inside.ask('changeOnMount');
	if (mounted !== undefined) {
		throw new Error(`${mounted} was changed, which is on a volume or another mount`);
	}

	const paths = ['/', ...differences.filter(({mark}) => mark !== 'D').map(({file}) => file)].toSorted();
	const entries = await inside.ask('describeExactly', paths);
	const garbled = [...differences.map(({file}) => file), ...entries.flatMap(({target}) => target ?? [])].find(name =>
		name.includes('\uFFFD'),
	);
	if (garbled !== undefined) {
		throw new Error(`the name ${garbled} is not UTF-8`);
	}

	const special = entries.find(({kind}) => kind === 'other');
	if (special) {
		throw new Error(`${special.path} is a pipe, a socket or a device`);
	}

	const options = {cwd: '/', input: `${paths.join('\0')}\0`, outputBytes: 4000, timeoutMs: 60_000};
	const {stdout, timedOut} = await container.connectionFor(root).exec(findAttributes, options);
	if (timedOut || stdout.trim() !== '') {
		const [sign] = stdout.trim().split('\n');
		throw new Error(`it may have access lists or other extended attributes, which cannot be kept: ${sign}`);
	}

	return entries;
}

function checkSize(bytes: number, folder: string): void {
	if (bytes > limits.endStateBytes) {
		throw new Error(`its changes are larger than ${limits.endStateBytes / 1024 / 1024} MB`);
	}

	fs.mkdirSync(folder, {recursive: true});
	if (bytes > 0 && roomAt(folder).free < bytes + spareBytes) {
		throw new Error("the run's disk had too little room for its changes");
	}
}

/** Reads the list that `saveEndState` wrote. */
export function parseEndState(list: string): Omit<EndState, 'contents'> | undefined {
	try {
		return endStateSchema.parse(JSON.parse(list));
	} catch {
		return undefined;
	}
}

/** Lays an end state on a container of the same image in which nothing has run. */
export async function restoreEndState(container: Container, {contents, removed, entries}: EndState): Promise<void> {
	const {inside} = container;
	await inBatches(removed, async file => inside.ask('remove', file));
	let end = 0;
	await inBatches(
		entries.filter(({sameAs}) => sameAs === undefined),
		async entry => {
			const start = end;
			end += bytesOf(entry);
			await sendEntry(container, entry, {file: contents, start});
		},
	);
	await inside.ask('finishEntries', entries);
}

export async function saveFolder(container: Container, folder: string, copy: string): Promise<SavedFolder> {
	const listed = await container.inside.ask('list', [folder], {isDeep: true});
	const paths = listed.filter(({kind}) => kind !== 'other').map(entry => entry.path);
	const entries = await container.inside.ask('describeExactly', paths);
	const files = entries.filter(entry => bytesOf(entry) > 0);
	const [unread] = await copyOut(container, files, '/', copy);
	if (unread !== undefined) {
		throw new Error(`The image's ${unread} could not be read.`);
	}

	return {entries, copy};
}

export async function restoreFolder(container: Container, {entries, copy}: SavedFolder): Promise<void> {
	await inBatches(
		entries.filter(({sameAs}) => sameAs === undefined),
		async entry => sendEntry(container, entry, {file: path.join(copy, entry.path), start: 0}),
	);
	await container.inside.ask('finishEntries', entries);
}
