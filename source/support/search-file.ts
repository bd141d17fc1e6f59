import fs from 'node:fs';
import {largestUnpackedBytes, signatureBytes, startsPacked} from './compressed.js';
import {openPlainly} from './listed-files.js';
import {riskInside, secretIn, type Risk, type Secrets} from './secrets.js';

const blockBytes = 1024 * 1024;
// No form of a secret is more than this many times as long as the secret.
const mostGrowth = 8;
// A larger file is read whole only if its start shows that it is compressed.
const largestGuessedBytes = 16 * blockBytes;
let block: Buffer | undefined;

/** The name of a secret that a file holds in any form. It is read in blocks, and never through a link or a pipe. */
export function secretInFile(file: string, secrets: Secrets): string | undefined {
	if (secrets.length === 0) {
		return undefined;
	}

	block ??= Buffer.allocUnsafe(blockBytes);
	const overlap = mostGrowth * Math.max(...secrets.map(({value}) => Buffer.byteLength(value)));
	const descriptor = openPlainly(file);
	try {
		let text = '';
		for (let count = fs.readSync(descriptor, block); count > 0; count = fs.readSync(descriptor, block)) {
			text = text.slice(-overlap) + block.toString('latin1', 0, count);
			const name = secretIn(text, secrets);
			if (name !== undefined) {
				return name;
			}
		}

		return undefined;
	} finally {
		fs.closeSync(descriptor);
	}
}

/** What keeps a file of any size from being stored. `pathInWorld` is where the trial had it. */
export function riskInFile(file: string, secrets: Secrets, pathInWorld: string): Risk | undefined {
	if (secrets.length === 0) {
		return undefined;
	}

	const name = secretInFile(file, secrets);
	if (name !== undefined) {
		return {name};
	}

	const descriptor = openPlainly(file);
	try {
		const {size} = fs.fstatSync(descriptor);
		const start = Buffer.alloc(signatureBytes);
		fs.readSync(descriptor, start, {position: 0});
		if (size > largestGuessedBytes && !startsPacked(start)) {
			return undefined;
		}

		return size > largestUnpackedBytes
			? {unread: 'it is too large'}
			: riskInside(fs.readFileSync(descriptor), secrets, pathInWorld);
	} finally {
		fs.closeSync(descriptor);
	}
}
