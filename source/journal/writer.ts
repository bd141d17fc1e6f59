import fs from 'node:fs';
import type {RunEvent} from './events.js';
import {journalFile} from './layout.js';

const syncEveryMs = 1000;

export class JournalWriter {
	readonly #descriptor: number;
	#bytes: number;
	#pendingSync: NodeJS.Timeout | undefined;

	/** `wholeBytes` is where the last whole line ends: what a crash left after it is dropped. */
	constructor(runDirectory: string, wholeBytes = 0) {
		this.#descriptor = fs.openSync(journalFile(runDirectory), 'a');
		fs.ftruncateSync(this.#descriptor, wholeBytes);
		this.#bytes = wholeBytes;
	}

	/** Once this returns, the event outlives the process; within a second, a power cut too. */
	append(event: RunEvent): void {
		// A runner that was frozen for long may have been taken for dead from another host.
		if (fs.fstatSync(this.#descriptor).size !== this.#bytes) {
			throw new Error('another process has written to the journal');
		}

		const line = Buffer.from(JSON.stringify(event) + '\n');
		fs.appendFileSync(this.#descriptor, line);
		this.#bytes += line.length;
		this.#pendingSync ??= setTimeout(() => {
			this.#pendingSync = undefined;
			// A failing disk shows at the next append, or at the close.
			fs.fdatasync(this.#descriptor, () => undefined);
		}, syncEveryMs).unref();
	}

	close(): void {
		clearTimeout(this.#pendingSync);
		fs.fdatasyncSync(this.#descriptor);
		fs.closeSync(this.#descriptor);
	}
}
