import fs from 'node:fs';

const blockBytes = 256 * 1024;

/** Reads a file that is only ever appended to. A last line without its newline is left for later. */
export class LineReader {
	/** Where the last whole line ends. */
	offset = 0;
	lineNumber = 0;

	constructor(readonly file: string) {}

	* newLines(): Generator<string> {
		const descriptor = fs.openSync(this.file, 'r');
		try {
			let partial: Buffer[] = [];
			for (let position = this.offset; ;) {
				const buffer = Buffer.allocUnsafe(blockBytes);
				const block = buffer.subarray(0, fs.readSync(descriptor, buffer, 0, blockBytes, position));
				if (block.length === 0) {
					return;
				}

				let start = 0;
				for (let end = block.indexOf(10); end !== -1; end = block.indexOf(10, start)) {
					const line = partial.length > 0 ? Buffer.concat([...partial, block.subarray(0, end)]).toString() : block.toString('utf8', start, end);
					partial = [];
					start = end + 1;
					this.offset = position + start;
					this.lineNumber++;
					yield line;
				}

				partial.push(block.subarray(start));
				position += block.length;
			}
		} finally {
			fs.closeSync(descriptor);
		}
	}
}
