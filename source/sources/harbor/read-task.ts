import fs from 'node:fs';
import path from 'node:path';
import {hashOf} from '../../core/plan/hash.js';
import {limits} from '../../core/plan/limits.js';
import {isFile} from '../../support/find-files.js';
import {InputError} from '../../support/input-error.js';
import {readText} from '../../support/read-text.js';
import type {ContainerRequest} from '../../world/sandbox/container/types.js';
import {hashOfFiles} from '../../world/workspace/hash-files.js';
import type {TaskFolder} from './find-tasks.js';
import {agentLogReadBy} from './format/agent-logs.js';
import {readTaskFile, type HealthCheck, type TaskFile} from './format/task-file.js';
import {networkOf, unsupportedIn} from './format/unsupported.js';
import {resolveVariables, type Variables} from './format/variables.js';

/** How a task is posed and graded. It names no path of the host's, so it goes into the task's hash. */
export type TaskRules = {
	instruction: string;
	workdir?: string;
	hasNetwork: boolean;
	healthCheck?: HealthCheck;
	agent: {user?: string; timeoutMs?: number};
	grader: {user?: string; timeoutMs: number};
};

export type HarborTask = TaskFolder & {
	tags: string[];
	rules: TaskRules;
	container: ContainerRequest;
	/** `solution` is set only where solve.sh can be run. */
	variables: {environment: Variables; grader: Variables; solution?: Variables};
	/** With no Dockerfile, environment/ is copied into the working directory. */
	hasFilesToCopy: boolean;
	hasStorageLimit: boolean;
};

const usualTimeoutSeconds = 600;
const megabytesIn: Record<string, number> = {g: 1024, m: 1, k: 1 / 1024};

/** Reads one task's folder. It throws the reason if the task cannot be run as its author meant. */
export function readTask({id, folder}: TaskFolder, host: NodeJS.ProcessEnv): HarborTask {
	const has = (file: string): boolean => isFile(path.join(folder, file));
	if (!has('task.toml')) {
		const older = "It is in Terminal-Bench 1's format. Convert it with: harbor task migrate";
		throw new InputError(has('task.yaml') ? older : 'It has no task.toml.');
	}

	const file = readTaskFile(path.join(folder, 'task.toml'));
	const needs = unsupportedIn(file, folder);
	if (needs.length > 0) {
		throw new InputError(`It needs ${new Intl.ListFormat('en-GB').format(needs)}, which trialgrid does not run.`);
	}

	const {environment = {}, agent = {}, verifier = {}} = file;
	const needed = ['instruction.md', 'tests/test.sh', ...(environment.docker_image ? [] : ['environment/Dockerfile'])];
	const missing = needed.find(name => !has(name));
	if (missing) {
		throw new InputError(`It has no ${missing}.`);
	}

	const instruction = readInstruction(path.join(folder, 'instruction.md'));
	const log = agentLogReadBy(path.join(folder, 'tests'), instruction);
	if (log) {
		throw new InputError(`Its grader reads ${log}, which only Harbor writes.`);
	}

	return {
		id,
		folder,
		tags: tagsOf(file),
		rules: {
			instruction,
			workdir: environment.workdir,
			hasNetwork: networkOf(file) === 'public',
			healthCheck: environment.healthcheck,
			agent: {user: agent.user?.toString(), timeoutMs: agent.timeout_sec && Math.ceil(agent.timeout_sec * 1000)},
			grader: {user: verifier.user?.toString(), timeoutMs: (verifier.timeout_sec ?? usualTimeoutSeconds) * 1000},
		},
		container: containerOf(file, folder),
		variables: {
			environment: resolveVariables(environment.env, host),
			grader: resolveVariables(verifier.env, host),
			solution: has('solution/solve.sh') ? solutionVariables(file, host) : undefined,
		},
		hasFilesToCopy: !has('environment/Dockerfile') && fs.existsSync(path.join(folder, 'environment')),
		hasStorageLimit: Boolean(environment.storage_mb ?? environment.storage),
	};
}

/** The image's digest and the limits are added later. Labels and comments are left out. */
export function hashOfTask({id, folder, rules, variables, hasFilesToCopy}: HarborTask): string {
	const parts = ['tests', 'solution', ...(hasFilesToCopy ? ['environment'] : [])];
	return hashOf([
		id,
		rules,
		[variables.environment.identity, variables.grader.identity],
		parts.map(part => hashOfFiles(path.join(folder, part))),
	]);
}

/** Covers what the agent is given. Its image and its time limit are compared apart. */
export function givenHashOfTask({folder, rules, variables, hasFilesToCopy, container}: HarborTask): string {
	const {grader: _, agent, ...surroundings} = rules;
	const files = hasFilesToCopy && hashOfFiles(path.join(folder, 'environment'));
	return hashOf([surroundings, agent.user, variables.environment.identity, files, container.limits]);
}

/** Leading comments that mark a benchmark's text for those who train models are not shown to the agent. */
function readInstruction(file: string): string {
	if (fs.statSync(file).size > limits.taskFileBytes) {
		throw new InputError(`instruction.md is larger than ${limits.taskFileBytes / 1024 / 1024} MB.`);
	}

	const lines = readText(file).split(/\r\n?|\n/);
	const isCanary = (line: string): boolean => /canary/i.test(line) && /^(?:#|<!--.*-->$)/.test(line.trim());
	const afterCanaries = lines.findIndex(line => !isCanary(line));
	const first = lines.findIndex((line, index) => index >= afterCanaries && line.trim() !== '');
	if (afterCanaries === -1 || first === -1) {
		throw new InputError('Its instruction.md is empty.');
	}

	return lines.slice(first).join('\n');
}

function containerOf({environment = {}}: TaskFile, folder: string): ContainerRequest {
	const {docker_image: name, build_timeout_sec: buildSeconds = usualTimeoutSeconds, memory, cpus} = environment;
	const size = memory?.trim().toLowerCase();
	const older = size === undefined ? undefined : Math.floor(Number.parseFloat(size) * megabytesIn[size.at(-1)!]!);
	const megabytes = environment.memory_mb ?? older;
	if (older !== undefined && older !== megabytes) {
		throw new InputError('task.toml: environment.memory and environment.memory_mb disagree. Keep one.');
	}

	const dockerfile = path.join(folder, 'environment', 'Dockerfile');
	return {
		image: name ? {name} : {dockerfile, buildTimeoutMs: buildSeconds * 1000},
		limits: {
			memoryBytes: megabytes ? Math.round(megabytes * 1024 * 1024) : undefined,
			cpus: cpus === 0 ? undefined : cpus,
		},
		isImageWorld: true,
	};
}

/** An agent can be tried on a task whose solution lacks a variable. */
function solutionVariables({solution}: TaskFile, host: NodeJS.ProcessEnv): Variables | undefined {
	try {
		return resolveVariables({DEBIAN_FRONTEND: 'noninteractive', ...solution?.env}, host);
	} catch {
		return undefined;
	}
}

function tagsOf({metadata = {}, task = {}}: TaskFile): string[] {
	const labels = [metadata.difficulty, metadata.category, metadata.tags, task.keywords].flat();
	return [...new Set(labels.filter(label => typeof label === 'string').filter(label => label !== ''))];
}
