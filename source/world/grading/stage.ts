import fs from 'node:fs';
import path from 'node:path';
import {discardTree} from '../../support/discard.js';
import {builtFile} from '../../support/installation.js';
import {hasNamespaces} from '../sandbox/layout.js';
import type {Mount} from '../sandbox/types.js';
import {Folder} from '../workspace/folder.js';
import type {Sandboxes, SingleUse} from '../workspace/sandboxes.js';
import type {World} from '../workspace/world.js';

/** The folders and the sandbox for one run of the tests. It is never used twice. */
export class Stage {
	/** Starts the sandbox of a run that is still to come. It cannot for an overlay, which must be mounted first. */
	static openAhead(world: World): void {
		if (!world.options.isLayered) {
			const stage = new Stage(world, world.sandboxes);
			// The run that takes this stage meets the failure.
			stage.open().catch(() => undefined);
			world.readyStages.push(stage);
		}
	}

	readonly folder: Folder;
	readonly reports: string;
	readonly hooks = builtFile('hooks');
	readonly cwd: string;
	readonly #directory: string;
	#sandbox: Promise<SingleUse> | undefined;

	constructor(
		world: World,
		private readonly sandboxes: Sandboxes,
	) {
		this.#directory = fs.mkdtempSync(path.join(world.options.directory, 'grading-'));
		this.folder = new Folder(path.join(this.#directory, 'workspace'));
		this.reports = path.join(this.#directory, 'reports');
		// At the workspace's own path where that is possible: virtual environments and build caches remember it.
		this.cwd = hasNamespaces(world.options.sandbox.kind) ? world.path : this.folder.path;
	}

	get home(): string {
		return this.sandboxes.homeOf(path.basename(this.#directory));
	}

	async open(): Promise<SingleUse> {
		this.#sandbox ??= this.#start();
		return this.#sandbox;
	}

	async close(): Promise<void> {
		const sandbox = await this.#sandbox?.catch(() => undefined);
		await sandbox?.close();
		this.folder.release();
		discardTree(this.#directory);
	}

	async #start(): Promise<SingleUse> {
		fs.mkdirSync(this.folder.path, {recursive: true});
		fs.mkdirSync(this.reports);
		const mounts: Mount[] = [
			{path: this.cwd, mode: 'write', source: this.folder.path},
			{path: this.reports, mode: 'write'},
			{path: this.hooks, mode: 'read'},
		];
		return this.sandboxes.openForOneCommand(path.basename(this.#directory), this.cwd, mounts);
	}
}
