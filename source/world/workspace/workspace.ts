import {isUtf8} from 'node:buffer';
import path from 'node:path';
import process from 'node:process';
import {limits} from '../../core/plan/limits.js';
import {runCommand} from '../sandbox/run-command.js';
import type {ExecResult, Mount} from '../sandbox/types.js';
import {clip, clipAndFlag} from '../../support/clip.js';
import {secretsWrittenTo} from '../../support/credential-files.js';
import {codeOf} from '../../support/input-error.js';
import {isWordLike, redactBytes, type Secrets} from '../../support/secrets.js';
import {TrialFault} from '../../core/trial/fault.js';
import type {TrialLink} from '../../core/trial/link.js';
import {readInside, statInside, writeInside} from './confined.js';
import {fullDiskFault, hasFailedToCopyUp} from './full-disk.js';
import {durationOption, startService} from './start-service.js';
import type {ExecOptions, Service, TestRun, TestsOptions, Workspace} from './types.js';
import {secretsFromSetup} from './workspace-secrets.js';
import {WorkspaceTests, type TestsSetup} from './workspace-tests.js';
import type {World} from './world.js';

/** Makes the `workspace` object through which the author's code uses a trial's world. */
export function createWorkspace(world: World, link: TrialLink, setup: TestsSetup & {secrets?: Secrets}): Workspace {
	const {benchRoot, fixtures = path.join(benchRoot, 'fixtures')} = setup;
	let {secrets = []} = setup;
	const tests = new WorkspaceTests(world, link, setup);
	const services: Service[] = [];
	let servicesStarted = 0;

	function checkRoom(hasFailed = false): void {
		const fault = fullDiskFault(world, hasFailed);
		if (fault) {
			link.fail(fault);
		}
	}

	world.onAgentEnd = async () => {
		checkRoom(await hasFailedToCopyUp(world, link));
	};

	world.sandboxes.link = link;

	/** The harness's own failure is a fault at once, even if the author catches it and records a zero. */
	async function during<Result>(text: string, work: () => Promise<Result>): Promise<Result> {
		link.doing({kind: 'working', text});
		try {
			return await work();
		} catch (error) {
			if (error instanceof TrialFault) {
				link.fail(error.fault);
			} else if (codeOf(error) === 'ENOSPC') {
				checkRoom(true);
			}

			throw error;
		}
	}

	/** This comes before anything is recorded, since the command that wrote a secret may also have printed it. */
	function hideWrittenSecrets(): void {
		const isNew = ({value}: Secrets[number]): boolean => !secrets.some(known => known.value === value);
		const written = secretsFromSetup(world.options, world.list()).filter(
			found => !isWordLike(found.value) && isNew(found),
		);
		if (written.length > 0) {
			secrets = [...secrets, ...written];
			link.hide(written);
		}
	}

	async function exec(command: string, options: ExecOptions): Promise<ExecResult> {
		const isInSetup = world.turn === 'setup';
		if (!isInSetup) {
			world.onUse?.({kind: 'command', text: JSON.stringify([command, options])});
		}

		const runOptions = {
			cwd: path.resolve(world.path, options.cwd ?? '.'),
			env: {...gitDates(world), ...options.env},
			input: options.input,
			timeoutMs: durationOption(options.timeout),
			outputBytes: limits.outputBytes,
		};
		const result = isInSetup ? await runCommand(command, runOptions) : await world.exec(command, runOptions);
		if (isInSetup) {
			hideWrittenSecrets();
		}

		const ending = describeEnding(result);
		const {text: printed, isClipped} = clipAndFlag(result.stdout + result.stderr, 8000);
		const {text: input, isClipped: isInputClipped} = clipAndFlag(command, 2000);
		const output = printed.trimEnd();
		const lines = [`$ ${input}`, output, `[${ending}]`].filter(Boolean);
		link.record({
			kind: 'note',
			topic: isInSetup ? 'setup' : 'exec',
			text: lines.join('\n'),
			isClipped,
			input,
			isInputClipped,
			failed: result.timedOut || result.exitCode !== 0,
		});
		if (result.exitCode !== 0 && (options.reject ?? isInSetup)) {
			throw new Error(`"${clip(command, 200)}" ${ending}.\n${clip(output, 2000)}`.trim());
		}

		return result;
	}

	function pathForFile(kind: 'file' | 'write' = 'file'): string {
		world.onUse?.({kind});
		return world.path;
	}

	async function runTests(overrides: TestsOptions | undefined): Promise<TestRun> {
		world.onUse?.({kind: 'tests', text: overrides?.command ?? setup.tests.command});
		return tests.run(overrides);
	}

	const workspace: Workspace = {
		get path() {
			return world.path;
		},
		services,
		exec: async (command, options = {}) => during(command, async () => exec(command, options)),
		read: async file => readInside(pathForFile(), file),
		exists: async file => statInside(pathForFile(), file) !== undefined,
		async write(file, content) {
			writeInside(pathForFile('write'), file, content);
			world.authorsChanges.noteWrite(path.relative(world.path, path.resolve(world.path, file)));
			if (world.turn !== 'agent' && secretsWrittenTo(file, Buffer.from(content).toString()).length > 0) {
				hideWrittenSecrets();
			}
		},
		changed: async () => world.changes().map(change => change.path),
		async diff() {
			const {createPatch} = await import('./patch.js');
			// A test may look for a leak in the text, which is redacted if it is stored. A binary file could not be by then.
			const content = (file: string, bytes: Buffer): Buffer =>
				isUtf8(bytes) && !bytes.includes(0) ? bytes : redactBytes(bytes, secrets, {file});
			return createPatch(world.changes(), {path: file => file, content}).text;
		},
		async start(command, options = {}) {
			const seesFixtures = [command, ...Object.values(options.env ?? {})].some(text => text.includes(fixtures));
			world.onUse?.({kind: 'service', text: JSON.stringify([command, options]), seesFixtures});
			const service = await during(command, async () => {
				const name = `service-${++servicesStarted}`;
				const mounts: Mount[] = [{path: world.path, mode: 'write'}];
				if (seesFixtures) {
					mounts.push({path: fixtures, mode: 'read'});
				}

				return startService(command, options, {name, sandboxes: world.sandboxes, cwd: world.path, mounts});
			});
			services.push(service);
			return service;
		},
		tests: {run: runTests, pass: async overrides => (await runTests(overrides)).passed},
	};
	worlds.set(workspace, world);
	return workspace;
}

function gitDates({gitTime, turn}: World): Record<string, string> {
	if (gitTime === undefined || turn === 'agent') {
		return {};
	}

	const names = ['GIT_AUTHOR_DATE', 'GIT_COMMITTER_DATE'];
	return Object.fromEntries(names.map(name => [name, process.env[name] ?? `${gitTime} +0000`]));
}

function describeEnding({timedOut, exitCode}: ExecResult): string {
	return timedOut ? 'timed out' : `exited with code ${exitCode}`;
}

const worlds = new WeakMap<WeakKey, World>();

/** It is synchronous because `toHaveFile` must answer at once, and gives `undefined` if this is no workspace. */
export function hasFile(workspace: unknown, file: string): boolean | undefined {
	const isObject = typeof workspace === 'object' && workspace !== null;
	const world = isObject ? worlds.get(workspace) : undefined;
	if (!world) {
		return undefined;
	}

	return statInside(world.path, file)?.isFile() === true;
}
