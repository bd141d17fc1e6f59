import fs from 'node:fs';
import path from 'node:path';
import type {Sandbox} from '../sandbox/sandbox.js';
import type {SandboxSetup} from '../sandbox/types.js';
import {writeInside} from './confined.js';
import {
	baselineOf, savedBaselineOf, workspaceOf, type WorldPlace,
} from './layout.js';
import {Sandboxes} from './sandboxes.js';
import {copyTree} from './tree.js';

export type WorldOptions = WorldPlace & {
	/** Written over the template. */
	files?: Record<string, string>;
	sandbox: SandboxSetup;
};

/** One trial's files and processes. Nothing is copied or started until it is needed. */
export class World {
	readonly sandboxes: Sandboxes;
	readonly authorsWrites = new Map<string, string | Uint8Array>();
	isInSetup = true;
	/** What the author's tools write meanwhile is the agent's doing. */
	isAgentAtWork = false;
	#isOnDisk = false;
	#hasAuthorRunCommands = false;
	#hasAgentBegun = false;
	#beforeAgent: string | undefined;
	#sandbox: Promise<Sandbox> | undefined;

	constructor(readonly options: WorldOptions) {
		this.sandboxes = new Sandboxes(options.sandbox, options.directory);
	}

	get path(): string {
		const workspace = workspaceOf(this.options);
		if (!this.#isOnDisk) {
			this.#isOnDisk = true;
			copyTree(this.options.template, workspace);
			for (const [file, content] of Object.entries(this.options.files ?? {})) {
				writeInside(workspace, file, content);
			}

			if (this.options.files && !this.isInSetup) {
				copyTree(workspace, savedBaselineOf(this.options));
			}
		}

		return workspace;
	}

	/** The workspace as the author last had it alone: where protected files come back from. */
	get authorsCopy(): string | undefined {
		return this.#beforeAgent ?? baselineOf(this.options);
	}

	endSetup(): void {
		if (this.#isOnDisk) {
			copyTree(this.path, savedBaselineOf(this.options));
		}

		this.isInSetup = false;
	}

	/** A test may prepare its own scene, in ways that cannot be followed, before it asks the agent. */
	noteAuthorsHand(): void {
		this.#hasAuthorRunCommands ||= !this.isInSetup;
	}

	beginAgent(): void {
		if (!this.#hasAgentBegun && this.#hasAuthorRunCommands) {
			this.#beforeAgent = path.join(this.options.directory, 'before-agent');
			copyTree(this.path, this.#beforeAgent);
			this.authorsWrites.clear();
		}

		this.#hasAgentBegun = true;
		this.isAgentAtWork = true;
	}

	/** The workspace's path, to start a sandbox in. The agent may have locked itself out of it. */
	enter(): string {
		fs.chmodSync(this.path, 0o755);
		return this.path;
	}

	/** The one that the agent works in. If a command has killed it, there is a new one. */
	async sandbox(): Promise<Sandbox> {
		const current = this.#sandbox;
		if (!(await current)?.isAlive && this.#sandbox === current) {
			this.#sandbox = this.sandboxes.open('agent', this.enter(), [{path: this.path, mode: 'write'}]);
		}

		return this.#sandbox ?? this.sandbox();
	}

	async endAgentsProcesses(): Promise<void> {
		const sandbox = this.#sandbox;
		this.#sandbox = undefined;
		await (await sandbox)?.close();
	}

	async close(): Promise<void> {
		await this.sandboxes.close();
	}
}
