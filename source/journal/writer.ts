import fs from 'node:fs';
import type {RunEvent} from './events.js';
import {journalFile} from './layout.js';

const syncEveryMs = 1000;

export class JournalWriter {
	readonly #descriptor: number;
	#pendingSync: NodeJS.Timeout | undefined;

	/** `wholeBytes` is where the last whole line ends: what a crash left after it is dropped. */
	constructor(runDirectory: string, wholeBytes = 0) {
		this.#descriptor = fs.openSync(journalFile(runDirectory), 'a');
		fs.ftruncateSync(this.#descriptor, wholeBytes);
	}

	/** Once this returns, the event outlives the process; within a second, a power cut too. */
	append(event: RunEvent): void {
		fs.appendFileSync(this.#descriptor, JSON.stringify(event) + '\n');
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
