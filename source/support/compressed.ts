import {isUtf8} from 'node:buffer';
import {spawnSync} from 'node:child_process';
import {brotliDecompressSync, constants, gunzipSync, inflateRawSync, inflateSync} from 'node:zlib';
import {codeOf} from './input-error.js';

/** The most of a compressed file, or of one thing in it, that is held in memory. */
export const largestUnpackedBytes = 256 * 1024 * 1024;
const mostBytesInAll = 4 * largestUnpackedBytes;
const deepest = 8;

// A stream that was cut short gives what it has.
const options = {maxOutputLength: largestUnpackedBytes, finishFlush: constants.Z_SYNC_FLUSH};
const zipEntry = Buffer.from('PK\u0003\u0004', 'latin1');
const gitPack = Buffer.from('PACK\0\0\0\u0002', 'latin1');
// A test may have put the agent's own folders on the PATH.
const systemPath = '/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin:/run/current-system/sw/bin';

type Unpack = (bytes: Buffer) => Iterable<Buffer>;

/** A format is known by its first bytes, in hex. Node 20 has only zlib's, so the system's programs read the others. */
const formats: Array<[signature: RegExp, unpack: Unpack]> = [
	// A tar file starts with a name, which could be anything, and has "ustar" at byte 257.
	[/^.{514}7573746172(?:00|202000)/, tarMembers],
	[/^213c617263683e0a/, arMembers],
	[/^504b0304/, zipEntries],
	// These are git's pack and bundle. Its loose objects are zlib.
	[/^(?:5041434b0{7}2|2320763\d206769742062756e646c65)/, objectsInPack],
	[/^78(?:01|5e|9c|da)/, bytes => guessed(() => inflateSync(bytes, options))],
	[/^1f8b08/, bytes => [gunzipSync(bytes, options)]],
	[/^1f9d[89]/, byProgram('gzip')],
	[/^425a683\d(?:314159265359|177245385090)/, byProgram('bzip2')],
	// These are xz, lzip and lzma.
	[/^(?:fd377a585a00|4c5a495001|5d0000(?:8000|.{4}f{16}))/, byProgram('xz')],
	[/^(?:28b52ffd|5.2a4d18)/, byProgram('zstd')],
	[/^(?:04224d18|02214c18)/, byProgram('lz4')],
	// These are 7z, rar, cab, lzop, snappy, rpm, squashfs and xar.
	[
		/^(?:377abcaf271c|526172211a07|4d53434600000000|894c5a4f00|ff060000734e|edabeedb|68737173.{48}0400|78617221001c)/,
		() => refuse('trialgrid cannot read its format'),
	],
];

export const signatureBytes = 265;

function unpackerOf(bytes: Buffer): Unpack | undefined {
	const start = bytes.toString('hex', 0, signatureBytes);
	return formats.find(([signature]) => signature.test(start))?.[1];
}

export const startsPacked = (start: Buffer): boolean => unpackerOf(start) !== undefined;

/** All that a compressed file or an archive holds, at any depth. It throws, with the reason, if some cannot be read. */
export function* unpacked(bytes: Buffer): Generator<Buffer> {
	let total = 0;
	function* walk(contents: Iterable<Buffer>, depth: number): Generator<Buffer> {
		for (const content of contents) {
			total += content.length;
			if (total > mostBytesInAll || depth > deepest) {
				refuse('it holds too much');
			}

			yield content;
			yield* walk(unpackerOf(content)?.(content) ?? [], depth + 1);
		}
	}

	yield* walk((unpackerOf(bytes) ?? asBrotli)(bytes), 1);
}

/** The reason for an error from `unpacked`. It has nothing of the file's content. */
export function whyUnread(error: unknown): string {
	if (error instanceof Unreadable) {
		return error.message;
	}

	return isTooLarge(error) ? 'it holds too much' : 'it is damaged';
}

class Unreadable extends Error {}

function refuse(reason: string): never {
	throw new Unreadable(reason);
}

const isTooLarge = (error: unknown): boolean => ['ERR_BUFFER_TOO_LARGE', 'ENOBUFS'].includes(codeOf(error) ?? '');

function byProgram(program: string): Unpack {
	return input => {
		const {error, status, stdout} = spawnSync(program, ['-dc'], {
			input,
			cwd: '/',
			env: {PATH: systemPath},
			maxBuffer: largestUnpackedBytes,
			timeout: 120_000,
		});
		if (isTooLarge(error)) {
			refuse('it holds too much');
		}

		if (status !== 0) {
			refuse(codeOf(error) === 'ENOENT' ? `${program} is not installed` : `${program} could not read it`);
		}

		return [stdout];
	};
}

/** Brotli has no signature, so every binary file is tried. */
function asBrotli(bytes: Buffer): Buffer[] {
	return isUtf8(bytes) ? [] : guessed(() => brotliDecompressSync(bytes, {maxOutputLength: largestUnpackedBytes}));
}

/** For bytes that may only look compressed. */
function guessed<Result>(unpack: () => Result): Result[] {
	try {
		return [unpack()];
	} catch (error) {
		if (isTooLarge(error)) {
			throw error;
		}

		return [];
	}
}

/** Gives a stream's content, and the number of bytes that the stream took. */
function inflated(inflate: typeof inflateSync, bytes: Buffer): [content: Buffer, length: number] {
	type Info = {buffer: Buffer; engine: {bytesWritten: number}};
	// eslint-disable-next-line @typescript-eslint/no-unsafe-type-assertion -- Node's types leave out what `info` gives.
	const {buffer, engine} = inflate(bytes, {...options, info: true}) as unknown as Info;
	return [buffer, engine.bytesWritten];
}

/** Each object is a short header and a zlib stream. A delta is given as it is, which shows the text that it adds. */
function* objectsInPack(bytes: Buffer): Generator<Buffer> {
	for (let at = bytes.indexOf(0x78, bytes.indexOf(gitPack) + gitPack.length); at !== -1;) {
		const rest = bytes.subarray(at);
		const [object] = (0x78_00 + rest[1]!) % 31 === 0 ? guessed(() => inflated(inflateSync, rest)) : [];
		if (object) {
			yield object[0];
		}

		at = bytes.indexOf(0x78, at + Math.max(1, object?.[1] ?? 1));
	}
}

const deflated = 8;
// An entry that is stored, or is bzip2, zstd or xz, is a file as it stands.
const wholeFileMethods = new Set([0, 12, 93, 95]);

function* zipEntries(bytes: Buffer): Generator<Buffer> {
	for (let at = 0; at !== -1;) {
		const isEncrypted = (bytes.readUInt16LE(at + 6) & 1) === 1;
		const method = bytes.readUInt16LE(at + 8);
		if (isEncrypted || (method !== deflated && !wholeFileMethods.has(method))) {
			refuse(isEncrypted ? 'it is encrypted' : 'trialgrid cannot read its format');
		}

		// An entry's data follows 30 bytes of header, its name and its extra field.
		const start = at + 30 + bytes.readUInt16LE(at + 26) + bytes.readUInt16LE(at + 28);
		const rest = bytes.subarray(start);
		const size = bytes.readUInt32LE(at + 18);
		// The header of a streamed or 64-bit entry does not give its size.
		const whole = rest.subarray(0, size > 0 && size <= rest.length ? size : nextZipRecord(rest));
		const [content, length] = method === deflated ? inflated(inflateRawSync, rest) : [whole, whole.length];
		yield content;
		at = bytes.indexOf(zipEntry, start + length);
	}
}

/** The start of the next entry, data descriptor or directory. */
function nextZipRecord(bytes: Buffer): number | undefined {
	for (let at = bytes.indexOf('PK'); at !== -1; at = bytes.indexOf('PK', at + 1)) {
		if (['0304', '0708', '0102'].includes(bytes.toString('hex', at + 2, at + 4))) {
			return at;
		}
	}

	return undefined;
}

function tarMembers(bytes: Buffer): Iterable<Buffer> {
	return members(bytes, {first: 0, headerBytes: 512, sizeAt: 124, radix: 8, blockBytes: 512});
}

/** A Debian package is one of these. */
function arMembers(bytes: Buffer): Iterable<Buffer> {
	return members(bytes, {first: 8, headerBytes: 60, sizeAt: 48, radix: 10, blockBytes: 2});
}

type Layout = {first: number; headerBytes: number; sizeAt: number; radix: number; blockBytes: number};

/** Each member is a header that gives its size in digits, and then its content, padded to a whole block. */
function* members(bytes: Buffer, {first, headerBytes, sizeAt, radix, blockBytes}: Layout): Generator<Buffer> {
	for (let at = first; at < bytes.length;) {
		const size = Math.max(0, Number.parseInt(bytes.toString('latin1', at + sizeAt, at + sizeAt + 12), radix) || 0);
		yield bytes.subarray(at + headerBytes, at + headerBytes + size);
		at += headerBytes + Math.ceil(size / blockBytes) * blockBytes;
	}
}
