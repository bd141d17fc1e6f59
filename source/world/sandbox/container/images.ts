import path from 'node:path';
import {hashOf} from '../../../core/plan/hash.js';
import {messageOf} from '../../../support/input-error.js';
import {shownPath} from '../../../support/paths.js';
import {buildContextOf} from './build-context.js';
import {docker} from './docker.js';
import {baseImagesOf, readDockerfile} from './dockerfile.js';
import type {Report} from './progress.js';
import type {Engine, Image, ImageRequest} from './types.js';

type Inspected = {
	Id: string;
	RepoDigests?: string[];
	Architecture: string;
	Config?: {User?: string; WorkingDir?: string; Entrypoint?: string[]; Env?: string[]};
};

const builtRepository = 'trialgrid-built';

class MissingImage extends Error {}

/** The images of one run. Each is looked up, pulled or built once, however many tasks ask for it. */
export class Images {
	readonly #known = new Map<string, Promise<Image>>();
	#tags: Promise<Set<string>> | undefined;

	/** With no way to `report`, nothing is pulled or built. */
	constructor(
		private readonly engine: Engine,
		private readonly report?: Report,
	) {}

	/** Returns nothing for an image that is not here and may not be fetched. */
	async find(request: ImageRequest): Promise<Image | undefined> {
		try {
			return await ('name' in request ? this.#named(request.name) : this.#built(request));
		} catch (error) {
			if (error instanceof MissingImage) {
				return undefined;
			}

			throw error;
		}
	}

	async #once(key: string, make: () => Promise<Image>): Promise<Image> {
		if (!this.#known.has(key)) {
			this.#known.set(key, make());
		}

		return this.#known.get(key)!;
	}

	async #named(name: string, platform?: string): Promise<Image> {
		const pull = (): string[] => ['pull', ...(platform ? [`--platform=${platform}`] : []), '--', name];
		return this.#once(`name ${name}`, async () => this.#inspectOrMake(name, `Pulling ${name}`, pull));
	}

	/** No two builds are alike byte for byte, so a built image's digest is that of its files and its base images. */
	async #built({dockerfile, buildTimeoutMs, withheld = []}: Exclude<ImageRequest, {name: string}>): Promise<Image> {
		return this.#once(`dockerfile ${dockerfile}`, async () => {
			const text = readDockerfile(dockerfile);
			const context = buildContextOf(dockerfile, text, withheld, path.dirname(this.engine.notes));
			const bases = await Promise.all(baseImagesOf(text).map(async ({name, platform}) => this.#named(name, platform)));
			const digest = hashOf([text, context.hash, bases.map(base => base.digest)]);
			if (!this.report && !(await this.#hasTag(digest))) {
				throw new MissingImage();
			}

			const tag = `${builtRepository}:${digest}`;
			const name = shownPath(dockerfile);
			const build = (): string[] => ['build', '--force-rm', `--tag=${tag}`, `--file=${dockerfile}`, context.folder()];
			const image = await this.#once(tag, async () =>
				this.#inspectOrMake(tag, `Building ${name}`, build, buildTimeoutMs),
			);
			return {...image, name, digest};
		});
	}

	/** One listing serves a whole set, where asking about each of its images would take a minute. */
	async #hasTag(tag: string): Promise<boolean> {
		this.#tags ??= docker(this.engine, ['image', 'ls', '--format={{.Tag}}']).then(text => new Set(text.split('\n')));
		const tags = await this.#tags;
		return tags.has(tag);
	}

	async #inspectOrMake(name: string, step: string, command: () => string[], timeoutMs?: number): Promise<Image> {
		const {engine, report} = this;
		const present = await inspect(engine, name).catch(() => undefined);
		if (present) {
			return present;
		}

		if (!report) {
			throw new MissingImage();
		}

		const onLine = (line?: string): void => {
			report(step, line);
		};

		try {
			onLine();
			await docker(engine, command(), {onLine, timeoutMs});
			return await inspect(engine, name);
		} catch (error) {
			throw new Error(`${step} failed:\n${messageOf(error).replaceAll(/^/gm, '  ')}`, {cause: error});
		}
	}
}

async function inspect(engine: Engine, name: string): Promise<Image> {
	const text = await docker(engine, ['image', 'inspect', '--', name]);
	// eslint-disable-next-line @typescript-eslint/no-unsafe-type-assertion -- This is another program's JSON.
	const [{Id: id, RepoDigests: published, Architecture: architecture, Config: config}] = JSON.parse(text) as [
		Inspected,
	];
	const variables = (config?.Env ?? []).map(entry => entry.split(/=(.*)/s));
	return {
		name,
		id,
		// Engines number an image in different ways, but all of them know what its registry calls it.
		digest: published?.map(entry => entry.split('@')[1]!).toSorted()[0] ?? id,
		architecture,
		user: config?.User?.length ? config.User : '0',
		workdir: path.posix.resolve('/', config?.WorkingDir ?? ''),
		entrypoint: config?.Entrypoint ?? [],
		environment: Object.fromEntries(variables.map(([variable, value = '']) => [variable!, value])),
	};
}
