import fs from 'node:fs';
import path from 'node:path';
import {hashOf} from '../../core/plan/hash.js';
import {removeTree} from '../../support/disk.js';
import {writeGenerated} from '../../support/generated-files.js';
import {exactHashOf, hashOfTree} from '../../world/workspace/hash-files.js';
import {digestOf, readTree, writeTree, type Entry, type Tree} from '../../world/workspace/tree.js';
import {checkOut, readHistory, refreshIndex, submodulesOf, writeHistory, type History} from './git-history.js';

/** `source` is as the bench names it, and `folder` is where that is. A fleet's worker has a copy that `isSent`. */
export type SourcePlace = {root: string; source: string; folder: string; ref?: string; isSent?: boolean};

/** Where a bench keeps the histories that travel to a fleet's workers. */
export const sentHistoriesIn = (root: string): string => path.join(root, '.bench', 'histories');

const isRepository = (relative: string): boolean => path.basename(relative) === '.git';

/** A workspace's folder, or one commit of it. It is read and hashed at once, and copied only on request. */
export class WorkspaceSource {
	/** The hash of its files, as tasks count them. */
	readonly filesHash: string;
	/** The hash of its git repositories, as a list of one, or of none if it has none. */
	readonly historyHashes: string[];
	/** The hash of all that a copy has. */
	readonly key: string;
	readonly #tree: Tree;
	readonly #exactHash: string;
	/** These are by the folder that each belongs to. */
	readonly #histories: Map<string, History>;

	constructor(readonly place: SourcePlace) {
		const repositories: string[] = [];
		this.#tree = readTree(place.ref === undefined ? place.folder : undefined, relative => {
			if (isRepository(relative)) {
				repositories.push(path.dirname(relative));
			}

			return isRepository(relative);
		});
		const unreadable = [...this.#tree.values()].find(({kind}) => kind === 'other');
		if (unreadable) {
			throw new Error(`${unreadable.file} is not a file or folder that can be read`);
		}

		this.#histories = new Map(this.#readHistories(repositories));
		const digests = new Map([...this.#tree.values()].map(entry => [entry, digestOf(entry)]));
		const digest = (entry: Entry): string => digests.get(entry)!;
		// Elsewhere these are left out of hashes, since npm drops them. Here they decide what git shows.
		const ignoreFiles = [...this.#tree]
			.filter(([file]) => path.basename(file) === '.gitignore')
			.map(([file, entry]) => [file, digest(entry)]);
		const histories = [...this.#histories].map(([folder, {hash}]) => [folder, hash]);
		this.historyHashes = histories.length > 0 ? [hashOf([histories, ignoreFiles])] : [];
		this.filesHash = hashOf(hashOfTree(this.#tree, digest));
		this.#exactHash = exactHashOf(this.#tree, digest);
		this.key = hashOf([this.#exactHash, histories]);
	}

	copyTo(copy: string): void {
		writeTree(this.#tree, copy);
		if (exactHashOf(readTree(copy)) !== this.#exactHash) {
			throw new Error('it changed while it was being read');
		}

		for (const [folder, history] of this.#histories) {
			writeHistory(history, path.join(copy, folder));
			if (this.place.ref !== undefined) {
				checkOut(path.join(copy, folder));
			}

			refreshIndex(path.join(copy, folder));
		}
	}

	/**
Writes out its histories for a fleet's workers, and returns what to send. The real `.git` stays behind, since it has
later commits, and may have a token in its config.
*/
	pathsToSend(): string[] {
		if (this.#histories.size === 0) {
			return [];
		}

		const sent = path.join(sentHistoriesIn(this.place.root), `${this.#name}-${this.historyHashes[0]}`);
		if (!fs.existsSync(sent)) {
			writeGenerated(this.place.root, {});
			fs.mkdirSync(path.dirname(sent), {recursive: true, mode: 0o700});
			const draft = fs.mkdtempSync(path.join(path.dirname(sent), 'draft-'));
			for (const [index, history] of [...this.#histories.values()].entries()) {
				writeHistory(history, draft);
				fs.renameSync(path.join(draft, '.git'), path.join(draft, String(index)));
			}

			fs.writeFileSync(path.join(draft, 'folders'), [...this.#histories.keys()].join('\0'));
			try {
				fs.renameSync(draft, sent);
			} catch {
				// Another run has just written the same.
				removeTree(draft);
			}
		}

		return [sent];
	}

	/** This is the same on every machine. */
	get #name(): string {
		return hashOf([this.place.source, this.place.ref]);
	}

	#readHistories(repositories: string[]): Array<[string, History]> {
		const {root, folder, ref, isSent} = this.place;
		const all = sentHistoriesIn(root);
		const sent = isSent && fs.existsSync(all) && fs.readdirSync(all).find(name => name.startsWith(this.#name));
		if (sent) {
			return fs
				.readFileSync(path.join(all, sent, 'folders'), 'utf8')
				.split('\0')
				.map((inner, index) => [inner, readHistory(path.join(all, sent, String(index)), ref && 'HEAD')]);
		}

		if (ref === undefined) {
			return repositories.map(inner => [inner, readHistory(path.join(folder, inner, '.git'))]);
		}

		if (!fs.existsSync(path.join(folder, '.git'))) {
			throw new Error('"ref" names a commit, and this is not the top folder of a git repository');
		}

		return this.#historiesAt('.', ref);
	}

	/** A submodule that was never cloned stays an empty folder, as git leaves it. */
	#historiesAt(inner: string, ref: string): Array<[string, History]> {
		const history = readHistory(path.join(this.place.folder, inner, '.git'), ref);
		const submodules = submodulesOf(history)
			.filter(({place}) => fs.existsSync(path.join(this.place.folder, inner, place, '.git')))
			.flatMap(({place, commit}) => this.#historiesAt(path.join(inner, place), commit));
		return [[inner, history], ...submodules];
	}
}
