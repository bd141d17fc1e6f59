import fs from 'node:fs';
import type {Server} from 'node:net';
import path from 'node:path';
import type {ImageWorld, ImageWorldOptions} from '../sandbox/container/image-world.js';
import {hasNamespaces, hasOwnLoopback} from '../sandbox/layout.js';
import {OneCommandSandbox} from '../sandbox/one-command.js';
import {relay} from '../sandbox/relay.js';
import {Sandbox} from '../sandbox/sandbox.js';
import type {Enclosure, Endpoint, Mount, SandboxSetup} from '../sandbox/types.js';
import {messageOf} from '../../support/input-error.js';
import {TrialFault} from '../../core/trial/fault.js';
import type {TrialLink} from '../../core/trial/link.js';

/** What is left of a sandbox that runs only one command. */
export type SingleUse = Pick<Sandbox, 'isAlive' | 'exec' | 'relay' | 'close'>;

const longestStartMs = 600_000;

/**
A trial's sandboxes, each with a network of its own, and the ports that all of them share. Where the world is an
`image`, they are all shells in one container.
*/
export class Sandboxes {
	/**
	This keeps the start of a container, which takes as long as the engine likes, off the trial's clock. It also ends the
	trial if a container is lost, since its services and files outside the workspace go with it.
	*/
	link: Pick<TrialLink, 'holdClock' | 'releaseClock' | 'fail'> | undefined;
	readonly #links: string;
	readonly #open = new Map<SingleUse, {needsRelays: boolean}>();
	readonly #servers: Server[] = [];
	readonly #sharedPorts: number[] = [];
	#hostPortsOpened: Promise<unknown> | undefined;
	#imageWorld: Promise<ImageWorld> | undefined;

	constructor(
		private readonly setup: SandboxSetup,
		private readonly directory: string,
		private readonly image?: ImageWorldOptions,
	) {
		this.#links = path.join(directory, 'links');
	}

	/** When this is false, the sandboxes are all on the host's network, and no port needs passing on. */
	get haveOwnNetworks(): boolean {
		return this.image !== undefined || hasOwnLoopback(this.setup);
	}

	/** The container of a world that is an image. It starts when it is first asked for. */
	async imageWorld(): Promise<ImageWorld> {
		this.#imageWorld ??= booting(async () => {
			const {ImageWorld} = await import('../sandbox/container/image-world.js');
			return ImageWorld.start(this.setup, this.directory, {...this.image!, onLost: this.#onLost});
		});
		return this.#imageWorld;
	}

	/**
	`name` picks its home: a sandbox opened again under the same name finds it as it was left. One that `isForTests` may
	start while the agent works, and holds nothing that cannot be made again. So it neither stops the clock nor ends the
	trial.
	*/
	async open(
		name: string,
		cwd: string,
		mounts: Mount[],
		{mayOfferPorts = false, network = false, isForTests = false} = {},
	): Promise<Sandbox> {
		return booting(async () => {
			fs.mkdirSync(this.#links, {recursive: true});
			await this.#openHostPorts();
			if (this.image) {
				return (await this.imageWorld()).openShell(mounts, this.homeOf(name));
			}

			// A container's connections go over its standard streams, so it needs to see no socket.
			const links: Mount[] = this.setup.container ? [] : [{path: this.#links, mode: mayOfferPorts ? 'write' : 'read'}];
			const enclosure = {
				directory: path.join(this.directory, name),
				cwd,
				mounts: [...mounts, ...this.#aliases(cwd, mounts), ...links],
				network: network || this.setup.network,
			};
			const sandbox = await (isForTests ? Sandbox.start(this.setup, enclosure) : this.#start(enclosure));
			await this.#join(sandbox, !network);
			return sandbox;
		});
	}

	/**
	Opens a sandbox in which `exec` is called once. Where it can, it starts no Node inside, which is most of what a
	sandbox costs. An agent's sandbox can also be given ports later, and waits a moment for output that trails its exit.
	*/
	async openForOneCommand(name: string, cwd: string, mounts: Mount[], {isAgent = false} = {}): Promise<SingleUse> {
		if (!this.opensQuickly(isAgent)) {
			return this.open(name, cwd, mounts, {isForTests: !isAgent});
		}

		return booting(async () => {
			const hasPorts = isAgent && this.haveOwnNetworks;
			// With no wait, the sandbox is on its way before the caller's next step.
			if (hasPorts) {
				await this.#openHostPorts();
			}

			const {network} = this.setup;
			const directory = path.join(this.directory, name);
			const enclosure = {directory, cwd, mounts: [...mounts, ...this.#aliases(cwd, mounts)], network};
			const sandbox = await OneCommandSandbox.start(this.setup, enclosure, {hasPorts, lingers: isAgent});
			await this.#join(sandbox, hasPorts);
			return sandbox;
		});
	}

	/** Can `openForOneCommand` do without Node inside? Only an agent is lent a network with ports. */
	opensQuickly(isAgent = false): boolean {
		const {kind, container} = this.setup;
		return hasNamespaces(kind) && !container && (isAgent || !this.#sharesPorts());
	}

	homeOf(name: string): string {
		return path.join(this.directory, name, 'home');
	}

	socketFor(port: number): Endpoint {
		return {path: path.join(this.#links, `${port}.sock`)};
	}

	/** Makes a port that `owner` listens on the same port in every other sandbox, open now or later. */
	async share(port: number, owner?: Sandbox): Promise<void> {
		await owner?.relay(this.socketFor(port), {port});
		this.#sharedPorts.push(port);
		if (this.image && !owner) {
			await (await this.imageWorld()).relay({port}, this.socketFor(port));
		}

		const others = [...this.#open].filter(
			([sandbox, {needsRelays}]) => needsRelays && sandbox !== owner && sandbox.isAlive,
		);
		await Promise.all(others.map(async ([sandbox]) => sandbox.relay({port}, this.socketFor(port))));
	}

	async relayOnHost(from: Endpoint, to: Endpoint): Promise<Server> {
		const server = await relay(from, to);
		this.#servers.push(server);
		return server;
	}

	async close(): Promise<void> {
		for (const server of this.#servers) {
			server.close();
		}

		await Promise.all([...this.#open.keys()].map(async sandbox => sandbox.close()));
		const imageWorld = await this.#imageWorld?.catch(() => undefined);
		await imageWorld?.close();
	}

	/** Opens a port of the host's loopback to every sandbox. */
	async offerHostPort(port: number): Promise<void> {
		if (this.haveOwnNetworks && !this.#sharedPorts.includes(port)) {
			fs.mkdirSync(this.#links, {recursive: true});
			await this.relayOnHost(this.socketFor(port), {port});
			await this.share(port);
		}
	}

	readonly #onLost: Enclosure['onLost'] = fault => {
		this.link?.fail(fault);
	};

	#sharesPorts(): boolean {
		return this.haveOwnNetworks && (this.setup.ports.length > 0 || this.#sharedPorts.length > 0);
	}

	async #openHostPorts(): Promise<void> {
		this.#hostPortsOpened ??= Promise.all(this.setup.ports.map(async port => this.offerHostPort(port)));
		await this.#hostPortsOpened;
	}

	async #join(sandbox: SingleUse, needsRelays: boolean): Promise<void> {
		this.#open.set(sandbox, {needsRelays});
		if (needsRelays) {
			await Promise.all(this.#sharedPorts.map(async port => sandbox.relay({port}, this.socketFor(port))));
		}
	}

	async #start(enclosure: Enclosure): Promise<Sandbox> {
		const link = this.setup.container && this.link;
		link?.holdClock('preparing', longestStartMs);
		try {
			return await Sandbox.start(this.setup, {...enclosure, onLost: this.#onLost});
		} finally {
			link?.releaseClock('preparing');
		}
	}

	/** What was prepared may remember where that was, as a virtual environment does. So the workspace is there too. */
	#aliases(cwd: string, mounts: Mount[]): Mount[] {
		const {preparedAt} = this.setup;
		const workspace = mounts.find(mount => mount.path === cwd && mount.mode === 'write');
		return preparedAt && workspace && hasNamespaces(this.setup.kind)
			? [{path: preparedAt, mode: 'write', source: workspace.source ?? cwd}]
			: [];
	}
}

async function booting<Result>(start: () => Promise<Result>): Promise<Result> {
	try {
		return await start();
	} catch (error) {
		if (error instanceof TrialFault) {
			throw error;
		}

		throw new TrialFault({kind: 'boot', cause: 'harness', message: `The sandbox could not start: ${messageOf(error)}`});
	}
}
