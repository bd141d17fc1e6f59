import fs from 'node:fs';
import path from 'node:path';
import {limits} from '../../../core/plan/limits.js';
import {sum} from '../../../support/numbers.js';
import {isWithin, shellWord} from '../../../support/paths.js';
import {Sandbox} from '../sandbox.js';
import type {Enclosure, Endpoint, ExecResult, Mount, SandboxSetup, ShellOptions} from '../types.js';
import {Container} from './container.js';
import {copyIn, copyOut, withinBytes} from './copy.js';
import {
	restoreEndState,
	restoreFolder,
	saveEndState,
	saveFolder,
	type EndState,
	type EndStateRequest,
	type SavedFolder,
} from './end-state.js';
import {changesAmong, findDifferences, saveImageChanges, type Difference, type ImageChanges} from './image-changes.js';
import {searchPathWithKit} from './kit/layout.js';
import {Pristine} from './pristine.js';
import type {Shell} from './types.js';

/** Where one of these is not set, the image's own setting holds. */
export type ImageWorldOptions = Pick<Enclosure, 'onLost'> & {
	workdir?: string;
	/** The agent's user. */
	user?: string;
	env?: Record<string, string>;
	network: boolean;
	/** The host's files that an agent's command needs. They are mounted, which spares copying them for each trial. */
	mounts?: Mount[];
	/** The container begins as an earlier one ended. */
	endState?: EndState;
};

// An agent's own logs and settings are no part of its work.
const agentsOwn = /^\.(?:claude|codex|gemini|(?:cache|config|local\/\w+)\/(?:opencode|claude))/;
// These would swamp a diff. An end state has them, since a grader may need what was downloaded.
const caches = /^\.(?:cache|npm)/;
const temporaryOfAgents = /^\/tmp\/(?:claude-|node-compile-cache)/;

/**
A trial whose world is an image's own file system: one container, in which the agent, its services and the grader all
work. The container may be written to anywhere, and its root has the engine's usual capabilities.
*/
export class ImageWorld {
	static async start(setup: SandboxSetup, directory: string, options: ImageWorldOptions): Promise<ImageWorld> {
		const {image} = setup.container!;
		const workdir = path.posix.resolve(image.workdir, options.workdir ?? '.');
		const container = await Container.start(setup.container!, {
			owner: directory,
			onLost: options.onLost,
			mounts: [...setup.mounts, ...(options.mounts ?? [])],
			network: options.network ? 'own' : 'none',
			flags: ['--user=0:0', `--workdir=${workdir}`],
		});
		try {
			if (options.endState) {
				await restoreEndState(container, options.endState);
			}
		} catch (error) {
			await container.close();
			throw error;
		}

		return new ImageWorld(container, setup, {...options, workdir, directory});
	}

	readonly #agentShells = new Set<string>();
	/** These are the host's files, whether mounted or copied. */
	readonly #hostsPaths: Set<string>;
	readonly #pristine: Pristine;
	#agentBeganMs: number | undefined;
	#isStopped = false;
	#hasHome = false;

	private constructor(
		private readonly container: Container,
		private readonly setup: SandboxSetup,
		private readonly options: ImageWorldOptions & {workdir: string; directory: string},
	) {
		this.#hostsPaths = new Set([...setup.mounts, ...(options.mounts ?? [])].map(mount => mount.path));
		this.#pristine = new Pristine(setup.container!, options.directory);
	}

	get workdir(): string {
		return this.options.workdir;
	}

	/** It began as an earlier container ended. */
	get isRestored(): boolean {
		return this.options.endState !== undefined;
	}

	get isAlive(): boolean {
		return this.container.inside.isAlive;
	}

	/** Runs a command as `user`, or else as the image's user. It throws if the container has ended. */
	async exec(command: string, {user, ...options}: ShellOptions & {user?: string}): Promise<ExecResult> {
		return this.container.connectionFor(this.#shell('harness', user)).exec(command, options);
	}

	/** Starts the image's ENTRYPOINT, if it has one. The result settles when that ends, as `docker run` would. */
	runEntrypoint(): Promise<ExecResult> | undefined {
		const {entrypoint, workdir} = this.setup.container!.image;
		if (entrypoint.length === 0) {
			return undefined;
		}

		const words = [...entrypoint, 'sh', '-c', 'sleep infinity'].map(word => shellWord(word));
		const running = this.exec(`exec ${words.join(' ')}`, {cwd: workdir, merge: true, outputBytes: 4000});
		return running.catch((error: unknown) => ({exitCode: 126, stdout: String(error), stderr: '', timedOut: false}));
	}

	/** Has the ENTRYPOINT come to the command that only keeps its container open? */
	async hasHandedOver(): Promise<boolean> {
		return this.container.inside.ask('hasHandedOver');
	}

	/** Throws if the container has no such user. */
	async checkUser(user: string): Promise<void> {
		await this.container.inside.ask('findUser', user);
	}

	/** Reads a text file as root. */
	async read(file: string): Promise<string> {
		return this.container.inside.ask('read', this.#shell('harness', '0'), file);
	}

	/** Removes a file or folder as root, with none of the image's programs, which an agent may have changed. */
	async remove(file: string): Promise<void> {
		await this.container.inside.ask('remove', file);
	}

	/** Puts a new, empty folder in place of whatever is at the path. */
	async makeEmptyFolder(folder: string, mode = 0o777): Promise<void> {
		await this.container.inside.ask('makeEmptyFolder', folder, mode);
	}

	/** Keeps a folder as it is now, with its links, owners and modes. Its files go to `copy`, on the host. */
	async saveFolder(folder: string, copy: string): Promise<SavedFolder> {
		return saveFolder(this.container, folder, copy);
	}

	async restoreFolder(saved: SavedFolder): Promise<void> {
		await restoreFolder(this.container, saved);
	}

	/** Copies a file or a folder of the host's to a path, for `user` or else root. A folder there is added to. */
	async copyIn(source: string, destination: string, user?: string): Promise<void> {
		const owner = user === undefined ? undefined : await this.container.inside.ask('findUser', user);
		await copyIn(this.container, source, path.posix.resolve(this.workdir, destination), owner);
	}

	/** Copies a file, or what is in a folder, into a folder of the host's. Returns the paths that it left out. */
	async copyOut(source: string, folder: string, mostBytes = limits.attachmentBytes): Promise<string[]> {
		const from = path.posix.resolve(this.workdir, source);
		const entries = await this.container.inside.ask('list', [from], {isDeep: true});
		// On the host, a link would lead to the host's own files.
		const links = entries.filter(({kind}) => kind === 'symlink').map(entry => entry.path);
		const plain = entries.filter(({kind}) => kind !== 'symlink');
		const {fitting, leftOut} = withinBytes(plain, mostBytes);
		const root = entries[0]?.kind === 'directory' ? from : path.posix.dirname(from);
		return [...links, ...leftOut, ...(await copyOut(this.container, fitting, root, folder))];
	}

	/**
	Opens a shell for the agent. Before its first command, it gets copies of the host's files in `mounts`, and of `home`
	over its user's home. Closing it ends its commands and its ways out, but not the services that it started.
	*/
	async openShell(mounts: Mount[], home: string): Promise<Sandbox> {
		const {image, kit} = this.setup.container!;
		const shell = this.#shell(`agent-${this.#agentShells.size}`, this.options.user);
		this.#agentShells.add(shell.id);
		shell.environment.PATH = searchPathWithKit(shell.environment.PATH, kit);
		this.#agentBeganMs ??= await this.container.inside.ask('fileTime');
		const user = this.options.user ?? image.user;
		const connection = this.container.connectionFor(shell);
		let isOpen = true;
		let furnished: Promise<void> | undefined;
		const isAlive = (): boolean => isOpen && !this.#isStopped && connection.isAlive();
		const checkOpen = (): void => {
			if (!isAlive()) {
				throw new Error("The agent's shell has been stopped.");
			}
		};

		return new Sandbox({
			...connection,
			isAlive,
			async write(file, content) {
				checkOpen();
				await connection.write(file, content);
			},
			exec: async (command, options) => {
				furnished ??= this.#furnish(user, mounts, home);
				await furnished;
				checkOpen();
				return connection.exec(command, options);
			},
			close: async () => {
				isOpen = false;
				await this.container.stop(shell.id);
			},
		});
	}

	/** Ends every shell of the agent's, for good. Services that its ended commands left in the background live on. */
	async stopAgent(): Promise<void> {
		this.#isStopped = true;
		await Promise.all([...this.#agentShells].map(async id => this.container.stop(id)));
	}

	/** Is anything of the agent's or the ENTRYPOINT's still running? */
	async hasServices(): Promise<boolean> {
		return this.container.inside.ask('hasServices');
	}

	/** The bytes on the engine's disk, which all of its containers share. */
	async room(): Promise<{free: number; used: number}> {
		return this.container.inside.ask('room');
	}

	/** The size of all that has been written since the agent's first shell opened. It needs no room to find that. */
	async bytesWrittenByAgent(): Promise<number> {
		if (this.#agentBeganMs === undefined) {
			return 0;
		}

		const {inside} = this.container;
		const top = await inside.ask('readFolder', '/');
		const onDisk = top.filter(({name}) => !['dev', 'proc', 'sys'].includes(name)).map(({name}) => `/${name}`);
		const written = await inside.ask('list', onDisk, {isDeep: true, changedSinceMs: this.#agentBeganMs});
		return sum(written.map(({size}) => size));
	}

	/** How the container differs from its image, apart from what is under the `ignored` folders. */
	async differences(ignored: string[] = []): Promise<Difference[]> {
		const {engine, kit} = this.setup.container!;
		const home = await this.#agentsHome();
		const ours = [...ignored, ...this.#hostsPaths, ...kit.map(part => part.path)];
		const skips = (file: string): boolean =>
			ours.some(folder => isWithin(file, folder)) ||
			agentsOwn.test(path.posix.relative(home, file)) ||
			temporaryOfAgents.test(file);
		return findDifferences({container: this.container, pristine: this.#pristine}, engine, skips);
	}

	/** The files that have changed since the agent's first shell opened, apart from those under the `ignored` folders. */
	async changes(ignored: string[] = [], known?: Difference[]): Promise<ImageChanges> {
		if (this.#agentBeganMs === undefined) {
			return {written: [], replaced: []};
		}

		const home = await this.#agentsHome();
		const wanted = (known ?? (await this.differences(ignored))).filter(
			({file}) => !ignored.some(folder => isWithin(file, folder)) && !caches.test(path.posix.relative(home, file)),
		);
		return changesAmong(this.container, wanted, {sinceMs: this.#agentBeganMs, workdir: this.workdir});
	}

	/** Writes both sides of the changes to two folders of the host's. Returns the paths that it left out. */
	async saveChanges(folders: {before: string; after: string}, changes: ImageChanges): Promise<string[]> {
		try {
			return await saveImageChanges({container: this.container, pristine: this.#pristine}, changes, folders);
		} finally {
			await this.#pristine.close();
		}
	}

	/** Keeps all that another container needs in order to be as this one is. It throws the reason if it cannot. */
	async saveEndState(differences: Difference[], request: EndStateRequest): Promise<void> {
		const image = this.setup.container!.image.id;
		await saveEndState({container: this.container, image, root: this.#shell('harness', '0'), differences}, request);
	}

	/** Passes connections on for as long as the container lives, whatever becomes of the agent. */
	async relay(from: Endpoint, to: Endpoint): Promise<void> {
		await this.container.connectionFor(this.#shell('harness', '0')).relay(from, to);
	}

	async close(): Promise<void> {
		await Promise.all([this.container.close(), this.#pristine.close()]);
	}

	async #agentsHome(): Promise<string> {
		const {home} = await this.container.inside.ask('findUser', this.options.user ?? this.setup.container!.image.user);
		return home;
	}

	#shell(id: string, user: string | undefined): Shell {
		const {image} = this.setup.container!;
		const environment = {...image.environment, ...this.setup.environment, ...this.options.env};
		return {id, user: user ?? image.user, cwd: this.workdir, environment};
	}

	async #furnish(userName: string, mounts: Mount[], home: string): Promise<void> {
		const user = await this.container.inside.ask('findUser', userName);
		const wanted = mounts.filter(mount => mount.mode === 'read' && !this.#hostsPaths.has(mount.path));
		for (const {path: place, source = place} of wanted) {
			this.#hostsPaths.add(place);
			await copyIn(this.container, source, place, user);
		}

		if (fs.existsSync(home) && !this.#hasHome) {
			this.#hasHome = true;
			await copyIn(this.container, home, user.home, user);
		}
	}
}
