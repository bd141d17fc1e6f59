import fs from 'node:fs';
import type {ImageWorldOptions} from '../sandbox/container/image-world.js';
import type {Sandbox} from '../sandbox/sandbox.js';
import type {ExecResult, ShellOptions, SandboxSetup} from '../sandbox/types.js';
import {AuthorsChanges} from '../grading/authors-changes.js';
import type {Stage} from '../grading/stage.js';
import {addToBaseline, baselineOf, saveBaseline, startOf} from './baseline.js';
import {findChanges, type Change} from './changes.js';
import {writeInside} from './confined.js';
import {Folder} from './folder.js';
import {workspaceOf, type WorldPlace} from './layout.js';
import {Sandboxes} from './sandboxes.js';
import {namesIn, type Tree} from './tree.js';

type WorldOptions = WorldPlace & {
	/** The workspace begins as this, in place of the template. */
	start?: Tree;
	/** These files are written over the template, unless it was prepared with them in it. */
	files?: Record<string, string>;
	sandbox: SandboxSetup;
	/** With this, the agent works in its image's own file system. The workspace then only receives what it changed. */
	image?: ImageWorldOptions;
	/** Runs the copying and listing of the workspace, which take longer the larger it is and are on no clock. */
	offClock?: (work: () => void) => void;
};

/** Something that the author's code does with the world. `text` is a command, with its options. */
export type WorldUse = {
	kind: 'file' | 'write' | 'command' | 'service' | 'tests';
	text?: string;
	seesFixtures?: boolean;
};

/** What is in the agent's sandbox besides the workspace: processes, or files in its home or /tmp. */
export type LeftInSandbox = {hasStrays: boolean; hasFiles: boolean};

// Programs keep these in a home for their own speed, and work alike without them.
const caches = /^\.(?:npm|cache|\w+_history)$/;

/** One trial's files and processes. Nothing is copied or started until it is needed. */
export class World {
	readonly sandboxes: Sandboxes;
	readonly authorsChanges: AuthorsChanges;
	/** These were opened ahead of the test runs that will take them. */
	readonly readyStages: Stage[] = [];
	turn: 'setup' | 'author' | 'agent' = 'setup';
	/** This is called when the agent stops, if the workspace is on disk by then. */
	onAgentEnd: (() => Promise<void>) | undefined;
	/** These are called when the workspace has been put on disk, and before the author's code uses it. */
	onPlaced: ((written: string[]) => void) | undefined;
	onUse: ((use: WorldUse) => void) | undefined;
	/** The date, in seconds, of the commits that the author's commands make. A replay then makes the same commits. */
	gitTime: number | undefined;
	readonly #folder: Folder;
	#isOnDisk = false;
	#hasAgentActed = false;
	#sandbox: Promise<Sandbox> | undefined;

	constructor(readonly options: WorldOptions) {
		this.sandboxes = new Sandboxes(options.sandbox, options.directory, options.image);
		this.#folder = new Folder(workspaceOf(options));
		this.authorsChanges = new AuthorsChanges(this.#folder, options.directory);
	}

	get path(): string {
		return this.#onDisk().path;
	}

	/** Lists the workspace as it is now. */
	list(): Tree {
		return this.#onDisk().list();
	}

	/** What has changed since setup ended. */
	changes(): Change[] {
		// This comes first, since putting the workspace on disk may also save its baseline.
		const now = this.list();
		return findChanges(baselineOf(this.options), now);
	}

	endSetup(): void {
		if (this.#isOnDisk) {
			this.#offClock(() => {
				saveBaseline(this.options, this.list());
				this.authorsChanges.beginTurn();
			});
		}

		this.turn = 'author';
	}

	/** Keeps what the test wrote after its last request out of the agent's diff. */
	endTest(): void {
		if (this.#hasAgentActed) {
			this.#endAuthor();
		}
	}

	beginAgent(): void {
		this.#endAuthor();
		this.turn = 'agent';
		this.#hasAgentActed = true;
	}

	async endAgent(): Promise<LeftInSandbox> {
		let left = {hasStrays: false, hasFiles: false};
		if (this.#isOnDisk) {
			await this.onAgentEnd?.();
			left = await this.leftInSandbox();
			this.#offClock(() => {
				this.authorsChanges.beginTurn(left.hasStrays ? 'process' : 'none');
			});
		}

		this.turn = 'author';
		return left;
	}

	async leftInSandbox(): Promise<LeftInSandbox> {
		const sandbox = await this.#sandbox;
		if (!sandbox) {
			return {hasStrays: false, hasFiles: false};
		}

		const [hasStrays, hasTemporaryFiles] = await Promise.all([sandbox.hasStrays(), sandbox.hasTemporaryFiles()]);
		const hasHomeFiles = namesIn(this.sandboxes.homeOf('agent')).some(name => !caches.test(name));
		return {hasStrays, hasFiles: hasTemporaryFiles || hasHomeFiles};
	}

	/** Runs one of the author's commands in the agent's sandbox. */
	async exec(command: string, options: ShellOptions): Promise<ExecResult> {
		const sandbox = await this.sandbox();
		const run = async (): Promise<ExecResult> => sandbox.exec(command, options);
		return this.#hasAgentActed ? this.authorsChanges.duringCommand(run) : run();
	}

	/** Ends the agent's processes, so that what is graded holds still. */
	async readyForGrading(): Promise<void> {
		const opening = this.#sandbox;
		this.#sandbox = undefined;
		const sandbox = await opening;
		if (!sandbox) {
			return;
		}

		// An engine is slow to remove a container. If nothing runs in it, only `close` has to wait for that.
		if (this.options.sandbox.container && !this.options.image && !(await sandbox.hasStrays())) {
			void sandbox.close().catch(() => undefined);
			return;
		}

		await sandbox.close();
	}

	/** Lists the workspace as it would be if only the author had touched it. */
	authorsFiles(): Tree {
		const wasOnDisk = this.#isOnDisk;
		this.enter();
		if (this.turn === 'author' && wasOnDisk) {
			this.authorsChanges.endTurn();
			this.authorsChanges.beginTurn();
		}

		return this.authorsChanges.over(baselineOf(this.options));
	}

	/** Returns the workspace's path, after restoring its permissions in case the agent has locked itself out. */
	enter(): string {
		fs.chmodSync(this.path, 0o755);
		return this.path;
	}

	/** Returns the sandbox that the agent works in, or a new one if a command has killed it. */
	async sandbox(): Promise<Sandbox> {
		const current = this.#sandbox;
		const isAlive = (await current)?.isAlive;
		// Another caller may have replaced or closed the sandbox during that wait.
		if (!isAlive && this.#sandbox === current) {
			this.#sandbox = this.sandboxes.open('agent', this.enter(), [{path: this.path, mode: 'write'}]);
		}

		return this.#sandbox ?? this.sandbox();
	}

	async closeReadyStages(): Promise<void> {
		await Promise.all(this.readyStages.splice(0).map(async stage => stage.close()));
	}

	async close(): Promise<void> {
		await this.closeReadyStages();
		await this.sandboxes.close();
		this.#folder.release();
	}

	#onDisk(): Folder {
		if (!this.#isOnDisk) {
			this.#isOnDisk = true;
			this.#offClock(() => {
				this.#putOnDisk();
			});
		}

		return this.#folder;
	}

	#endAuthor(): void {
		if (this.#isOnDisk) {
			this.#offClock(() => {
				this.authorsChanges.endTurn();
				addToBaseline(this.options, this.authorsChanges.takeEdits());
			});
		}
	}

	#putOnDisk(): void {
		const {start = startOf(this.options), origin} = this.options;
		const files = origin?.prepare === undefined ? this.options.files : undefined;
		this.#folder.fill(start);
		for (const [file, content] of Object.entries(files ?? {})) {
			writeInside(this.#folder.path, file, content);
		}

		this.onPlaced?.(Object.keys(files ?? {}));
		if ((files ?? this.options.start) && this.turn !== 'setup') {
			saveBaseline(this.options, this.#folder.list());
		}

		if (this.turn === 'author') {
			this.authorsChanges.beginTurn();
		}
	}

	#offClock(work: () => void): void {
		if (this.options.offClock) {
			this.options.offClock(work);
		} else {
			work();
		}
	}
}
