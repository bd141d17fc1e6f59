import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type {SandboxPolicy} from '../../core/plan/plan.js';
import {cacheRoot} from '../../support/cache-root.js';
import {isFile} from '../../support/find-files.js';
import {InputError} from '../../support/input-error.js';
import {packageRoot} from '../../support/installation.js';
import {ancestorsOf, isWithin} from '../../support/paths.js';
import {real, rustupHome, systemView} from './system-view.js';
import type {Mount, SandboxSetup} from './types.js';

export type Secrecy = {
	/** The bench's folder: hidden, though programs installed in it are not. */
	root: string;
	/** Hidden with everything in them, whatever the PATH or the config says. */
	sealed: string[];
	/** Where the run keeps its trials' worlds. */
	scratch: string;
	/** Other folders that may give a task away, as a later commit does. They are hidden as the bench's folder is. */
	withAnswers?: string[];
};

// Enough for programs to find their own files. None of them holds a secret.
const passedVariables = [
	'LANG',
	'LC_ALL',
	'TZ',
	'JAVA_HOME',
	'GOROOT',
	'PYENV_ROOT',
	'PYENV_VERSION',
	'RBENV_ROOT',
	'ASDF_DATA_DIR',
	'VIRTUAL_ENV',
	'CONDA_PREFIX',
];

export const commonVariables = {
	LANG: 'C.UTF-8',
	TERM: 'dumb',
	// With an empty home, git would refuse to commit.
	GIT_AUTHOR_NAME: 'agent',
	GIT_AUTHOR_EMAIL: 'agent@localhost',
	GIT_COMMITTER_NAME: 'agent',
	GIT_COMMITTER_EMAIL: 'agent@localhost',
	// Otherwise running Python's tests would count as changing files.
	PYTHONDONTWRITEBYTECODE: '1',
	// With no network, npm's check for a newer self only slows each command.
	NO_UPDATE_NOTIFIER: '1',
	npm_config_update_notifier: 'false',
};

type Described = Omit<SandboxSetup, 'kind'>;

/** What a run's sandboxes show and hide, whichever kind they turn out to be, unless they are containers. */
export function describeSetup(policy: SandboxPolicy, secrecy: Secrecy, environment: NodeJS.ProcessEnv): Described {
	const view = systemView(environment);
	return {
		mounts: mountsFor(policy, secrecy, [...view.readable, ...view.searchPath]),
		symlinks: view.symlinks,
		network: policy.network,
		ports: policy.ports,
		environment: {
			PATH: view.searchPath.join(':'),
			RUSTUP_HOME: rustupHome(environment),
			...commonVariables,
			...valuesOf([...passedVariables, ...policy.env], environment),
		},
	};
}

/** A container has its image's programs and variables, and of the host's only what the bench opens. */
export function describeContainers(policy: SandboxPolicy, secrecy: Secrecy, environment: NodeJS.ProcessEnv): Described {
	return {
		mounts: mountsFor(policy, secrecy, []),
		symlinks: [],
		network: policy.network,
		ports: policy.ports,
		environment: valuesOf(policy.env, environment),
	};
}

function valuesOf(names: string[], environment: NodeJS.ProcessEnv): Record<string, string> {
	return Object.fromEntries(
		names.filter(name => environment[name] !== undefined).map(name => [name, environment[name]!]),
	);
}

function mountsFor(policy: SandboxPolicy, secrecy: Secrecy, programs: string[]): Mount[] {
	const sealed = secrecy.sealed.flatMap(folder => real(folder));
	const isSealed = (file: string): boolean => file === secrecy.root || sealed.some(folder => isWithin(file, folder));
	const opened = policy.read.map(entry => openedPath(entry, secrecy.root, isSealed));

	// A bench's repository has the fixtures in its history, and trialgrid's own examples come with their answers.
	const places = [secrecy.root, ...(secrecy.withAnswers ?? [])];
	const repositories = places.flatMap(folder => repositoriesAround(folder));
	const hidden = [
		...places,
		...sealed,
		...repositories.flatMap(folder => [folder, path.join(folder, '.git')]),
		secrecy.scratch,
		os.homedir(),
		'/usr/src',
		path.join(packageRoot, 'fixtures'),
	]
		.flatMap(folder => real(folder))
		.filter(folder => !opened.includes(folder) && fs.statSync(folder).isDirectory());

	const readable = [...programs.filter(file => !isSealed(file) && !hidden.includes(file)), ...opened];
	return neededMounts([
		...readable.map((file): Mount => ({path: file, mode: 'read'})),
		...hidden.filter(folder => !isSystemRoot(folder)).map((folder): Mount => ({path: folder, mode: 'hide'})),
	]);
}

/** It is made now, since a folder that is not there yet cannot be hidden. An account may be unable to have one. */
export function ownCache(environment: NodeJS.ProcessEnv): string[] {
	try {
		fs.mkdirSync(cacheRoot(environment), {recursive: true});
		return real(cacheRoot(environment));
	} catch {
		return [];
	}
}

/** A linked work tree has only a file for its `.git`, which says where the history is. */
function repositoriesAround(inner: string): string[] {
	const isRepository = (folder: string): boolean => folder !== '/' && fs.existsSync(path.join(folder, '.git'));
	const around = ancestorsOf(inner).filter(folder => isRepository(folder));
	const linked = around
		.filter(folder => isFile(path.join(folder, '.git')))
		.map(folder =>
			path.resolve(folder, fs.readFileSync(path.join(folder, '.git'), 'utf8').replace('gitdir:', '').trim()),
		);
	return [...around, ...linked.flatMap(history => ancestorsOf(history).filter(folder => isRepository(folder)))];
}

/** Some system accounts have one of these for a home. */
const isSystemRoot = (folder: string): boolean => ['/', '/usr', '/usr/bin', '/usr/sbin', '/bin'].includes(folder);

function openedPath(entry: string, root: string, isSealed: (file: string) => boolean): string {
	const [file] = real(path.resolve(root, entry.replace(/^~(?=$|\/)/, os.homedir())));
	if (!file) {
		throw new InputError(`sandbox.read: ${entry} does not exist.`);
	}

	if (isSealed(file) || file === '/') {
		throw new InputError(
			`sandbox.read: ${entry} would show the agent the bench's fixtures, tests or keys. ` +
				'Put what it needs in a folder of its own.',
		);
	}

	return file;
}

/** Keeps only the rules that change something: what is not under a readable folder is hidden already. */
function neededMounts(rules: Mount[]): Mount[] {
	const kept: Mount[] = [];
	for (const rule of rules.toSorted((a, b) => a.path.length - b.path.length)) {
		const inherited = kept.findLast(outer => isWithin(rule.path, outer.path))?.mode ?? 'hide';
		if (inherited !== rule.mode) {
			kept.push(rule);
		}
	}

	return kept;
}
