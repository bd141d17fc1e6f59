import fs from 'node:fs';
import path from 'node:path';
import {
	overlay, readTree, writeTree, type Entry, type Tree,
} from './tree.js';

const signatureOf = ({kind, size, changedMs}: Entry): string => `${kind} ${size} ${changedMs}`;

/** What a test does to the workspace while the agent is not at work, by whatever means, such as adding tests of its own. */
export class AuthorsChanges {
	/** Changed while a process of the agent's was still running, so that either could have done it. */
	readonly doubtful = new Set<string>();
	readonly #written = new Set<string>();
	#kept: Tree = new Map();
	#before: Tree | undefined;
	#isAgentAbout = false;

	constructor(private readonly workspace: string, private readonly directory: string) {}

	/** Lays them over the workspace as setup left it. */
	over(baseline: string | undefined): Tree {
		return overlay(readTree(baseline), this.#kept);
	}

	has(file: string): boolean {
		return this.#kept.has(file);
	}

	beginTurn({isAgentAbout = false} = {}): void {
		this.#before = readTree(this.workspace);
		this.#isAgentAbout = isAgentAbout;
	}

	/** For what is the author's beyond doubt. During the agent's turn, the author's tools write on the agent's behalf. */
	noteWrite(file: string): void {
		if (this.#before) {
			this.#written.add(file);
		}
	}

	/** Keeps a copy of each file that changed in this turn. */
	endTurn(): void {
		const before = this.#before;
		const isChanged = (file: string, entry: Entry): boolean => this.#written.has(file) || !before!.has(file) || signatureOf(before!.get(file)!) !== signatureOf(entry);
		const changed: Tree = new Map(before ? [...readTree(this.workspace)].filter(([file, entry]) => entry.kind !== 'directory' && isChanged(file, entry)) : []);
		for (const file of changed.keys()) {
			if (this.#isAgentAbout && !this.#written.has(file)) {
				this.doubtful.add(file);
				changed.delete(file);
			} else {
				this.doubtful.delete(file);
			}
		}

		if (changed.size > 0) {
			const copy = fs.mkdtempSync(path.join(this.directory, 'authors-'));
			writeTree(changed, copy);
			this.#kept = overlay(this.#kept, readTree(copy));
		}

		this.#before = undefined;
		this.#written.clear();
	}
}
