import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {hashOf} from '../../core/plan/hash.js';
import {TrialFault} from '../../core/trial/fault.js';
import {clip} from '../../support/clip.js';
import {removeTree} from '../../support/disk.js';
import {InputError, messageOf} from '../../support/input-error.js';
import {redactText} from '../../support/secrets.js';
import {withProgress, type Report} from '../../world/sandbox/container/progress.js';
import {hasNamespaces, sandboxForTask} from '../../world/sandbox/layout.js';
import {openedContents} from '../../world/sandbox/surroundings.js';
import type {SandboxSetup} from '../../world/sandbox/types.js';
import {holdTemplate, worldsCache, type HeldTemplate, type TemplateFacts} from '../../world/workspace/cache.js';
import {writeInside} from '../../world/workspace/confined.js';
import {exactHashOf} from '../../world/workspace/hash-files.js';
import {workspaceOf, type Start} from '../../world/workspace/layout.js';
import {overlayLauncher} from '../../world/workspace/overlay/launcher.js';
import {bytesIn, readTree, writeTree, type Tree} from '../../world/workspace/tree.js';
import type {Runtime} from '../source.js';
import type {Recipe} from './templates.js';

// A smaller workspace is copied in a moment.
const leastLayered = {entries: 1000, bytes: 50 * 1024 * 1024};
const preparedAtOnce = 3;

// These say how this machine reaches its registries.
const networkVariable =
	/^(?:(?:https?|all|no)_proxy|npm_config_registry|pip_(?:extra_)?index_url|uv_(?:default_index|index_url)|goproxy)$/i;

// These differ each time that the same history is written.
const gitStorage = /(?:^|\/)\.git\/(?:index$|logs\/|objects\/)/;

class Unprepared extends InputError {}

/**
What each task's workspace starts as. The templates are all made before the first trial, so they are on no clock, and
editing the bench cannot change a run that is under way.
*/
export class Starts {
	readonly #held = new Map<string, Promise<HeldTemplate>>();
	readonly #byTask = new Map<string, Start>();
	/** Why a task's `prepare` failed, by task. */
	readonly #unprepared = new Map<string, string>();
	readonly #releases: Array<() => void> = [];

	/** Throws a fault for a task whose workspace could not be prepared. */
	of(task: string): Start {
		const message = this.#unprepared.get(task);
		if (message !== undefined) {
			throw new TrialFault({kind: 'boot', cause: 'harness', message});
		}

		return this.#byTask.get(task) ?? {};
	}

	async make(recipes: Array<[task: string, recipe: Recipe]>, runtime: Runtime): Promise<void> {
		const overlays = overlayChoice(runtime.environment);
		const withoutImage = new Set(runtime.plan.tasks.filter(task => task.imageProblem).map(({id}) => id));
		const waiting = recipes
			.filter(([task, {source, prepare}]) => !withoutImage.has(task) && (source ?? prepare) !== undefined)
			.toReversed();
		const cache = waiting.length > 0 ? writableCache(runtime) : '';
		const opened = waiting.some(([, {prepare}]) => prepare !== undefined) ? hashOf(openedContents(runtime)) : '';
		const problems: unknown[] = [];
		await withProgress(async report => {
			const work = async (): Promise<void> => {
				for (let next = waiting.pop(); next && problems.length === 0; next = waiting.pop()) {
					const [task, recipe] = next;
					try {
						await this.#makeOne({task, recipe, runtime, report, cache, opened}, overlays);
					} catch (error) {
						if (error instanceof Unprepared && !runtime.plan.study) {
							this.#unprepared.set(task, error.message);
						} else {
							problems.push(error);
						}
					}
				}
			};

			await Promise.all(Array.from({length: preparedAtOnce}, work));
		});
		if (problems.length > 0) {
			throw problems[0];
		}

		const [firstFailure] = this.#unprepared.values();
		if (firstFailure !== undefined && this.#unprepared.size + withoutImage.size >= runtime.plan.tasks.length) {
			throw new InputError(firstFailure);
		}

		this.#allowOverlays(runtime, overlays);
	}

	close(): void {
		for (const release of this.#releases.splice(0)) {
			release();
		}
	}

	async #makeOne(making: Making, overlays: OverlayChoice): Promise<void> {
		const {task, recipe, runtime} = making;
		const {source, prepare} = recipe;
		const sandbox = runtime.sandbox && sandboxForTask(runtime.sandbox, task);
		// With no sandbox, no trial has a workspace.
		if (!sandbox) {
			return;
		}

		const key = prepare === undefined ? source!.key : preparedKey(making, sandbox);
		if (!this.#held.has(key)) {
			this.#held.set(key, this.#hold(key, making, sandbox));
		}

		const {template, content, entries, bytes} = await this.#held.get(key)!;
		const isLarge = entries >= leastLayered.entries || bytes >= leastLayered.bytes;
		this.#byTask.set(task, {
			template,
			origin: {key, content, source: source?.place.source, ref: source?.place.ref, prepare},
			// A container's engine cannot see a worker's mounts.
			isLayered: !sandbox.container && (overlays === 'always' || (overlays === 'auto' && isLarge)),
		});
	}

	async #hold(key: string, making: Making, sandbox: SandboxSetup): Promise<HeldTemplate> {
		const {task, recipe, report, cache} = making;
		const held = await holdTemplate(
			path.join(cache, key),
			async draft => {
				if (recipe.prepare !== undefined) {
					return prepareInto(draft, making, sandbox);
				}

				copySource(recipe, draft);
				return factsOf(copyableTree(draft, task), key);
			},
			() => {
				if (recipe.prepare !== undefined) {
					report(`Waiting for another run to prepare the workspace of "${task}"`);
				}
			},
		);
		this.#releases.push(held.release);
		return held;
	}

	#allowOverlays({pool, scratch}: Runtime, overlays: OverlayChoice): void {
		const layered = [...this.#byTask.values()].filter(({isLayered}) => isLayered);
		if (layered.length === 0) {
			return;
		}

		const launcher = overlayLauncher(scratch, layered[0]!.template!, overlays === 'always');
		if (launcher) {
			pool.launchWith(launcher);
			return;
		}

		if (overlays === 'always') {
			throw new InputError(
				'TRIALGRID_OVERLAY is "always", and no overlay can be mounted here. That takes Linux 5.11, ' +
					'util-linux 2.35, user namespaces, and a TMPDIR that is not on an overlay or a network disk.',
			);
		}

		for (const start of layered) {
			start.isLayered = false;
		}
	}
}

/** `opened` is the hash of what `prepare` can read through `sandbox.read`. */
type Making = {task: string; recipe: Recipe; runtime: Runtime; report: Report; cache: string; opened: string};
type OverlayChoice = 'auto' | 'always' | 'never';

function overlayChoice({TRIALGRID_OVERLAY: typed = ''}: NodeJS.ProcessEnv): OverlayChoice {
	const choice = (['auto', 'always', 'never'] as const).find(word => word === (typed || 'auto'));
	if (!choice) {
		throw new InputError(`TRIALGRID_OVERLAY cannot be "${typed}". Use auto, always or never.`);
	}

	return choice;
}

/** An account with no cache keeps its templates for one run only. */
function writableCache({environment, scratch}: Runtime): string {
	try {
		const cache = worldsCache(environment);
		fs.mkdirSync(cache, {recursive: true});
		fs.accessSync(cache, fs.constants.W_OK);
		return cache;
	} catch {
		return path.join(scratch, 'worlds');
	}
}

/** What is installed depends on the programs that install it, so an image counts, or else this machine's kind. */
function preparedKey({recipe, opened}: Making, {kind, container, environment}: SandboxSetup): string {
	const {source, files, prepare} = recipe;
	const machine = container?.image.digest ?? [process.platform, process.arch, process.versions.modules];
	return hashOf([source?.key, files, prepare, machine, hasNamespaces(kind), environment, opened]);
}

function copySource({source}: Recipe, copy: string): void {
	fs.mkdirSync(copy, {recursive: true});
	try {
		source?.copyTo(copy);
	} catch (error) {
		throw new InputError(`${source!.place.source} cannot be copied: ${messageOf(error).replace(/\.$/, '')}.`);
	}
}

/** An overlay would show a file whose name is not UTF-8, and a copy would lack it. */
function copyableTree(folder: string, task: string): Tree {
	const tree = readTree(folder);
	const [misnamed] = [...tree].find(([file, {kind}]) => kind === 'other' && file.includes('\uFFFD')) ?? [];
	if (misnamed !== undefined) {
		throw new Unprepared(
			`The workspace of "${task}" cannot be copied: the name of ${misnamed} is not UTF-8. Remove it with "prepare".`,
		);
	}

	return tree;
}

const factsOf = (tree: Tree, content: string): TemplateFacts => ({content, entries: tree.size, bytes: bytesIn(tree)});

async function prepareInto(draft: string, making: Making, sandbox: SandboxSetup): Promise<TemplateFacts> {
	const {task, recipe, runtime, report} = making;
	const command = recipe.prepare!;
	const directory = fs.mkdtempSync(path.join(runtime.scratch, 'prepare-'));
	const workspace = workspaceOf({directory});
	const refusal = (text: string): InputError =>
		new Unprepared(redactText(`The workspace of "${task}" could not be prepared: ${text}`, runtime.secrets));
	try {
		report(`Preparing the workspace of "${task}"`, redactText(command, runtime.secrets));
		copySource(recipe, workspace);
		for (const [file, content] of Object.entries(recipe.files ?? {})) {
			writeInside(workspace, file, content);
		}

		const variables = Object.entries(runtime.environment).filter(([name]) => networkVariable.test(name));
		const env = Object.fromEntries(variables.map(([name, value = '']) => [name, value]));
		const {exitCode, stdout, timedOut} = await runtime.pool
			.run('prepare', {directory, command, sandbox, env})
			.catch((error: unknown) => {
				throw refusal(messageOf(error));
			});
		if (exitCode !== 0) {
			const ending = timedOut ? 'ran for more than an hour' : `exited with code ${exitCode}`;
			throw refusal(`"${command}" ${ending}.\n${clip(redactText(stdout, runtime.secrets), 4000)}`.trim());
		}

		// A copy has no hard links or odd folder modes, so an overlay of it and a copy of it are alike.
		writeTree(copyableTree(workspace, task), draft);
		const tree = readTree(draft);
		return factsOf(tree, exactHashOf(new Map([...tree].filter(([file]) => !gitStorage.test(file)))));
	} finally {
		removeTree(directory);
	}
}
