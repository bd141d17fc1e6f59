import path from 'node:path';
import process from 'node:process';
import {benchExecutor} from '../bench/executor.js';
import {locateBench} from '../bench/locate.js';
import type {Conditions} from '../journal/events.js';
import {findRun} from '../journal/find-run.js';
import type {Overrides, Plan} from '../plan/plan.js';
import type {RunState} from '../results/state.js';
import {beginJournal, resumeJournal} from '../runner/open-journal.js';
import {planForResume} from '../runner/resume.js';
import {Run} from '../runner/run.js';
import {InputError} from '../support/input-error.js';
import {findSecrets, redact} from '../support/secrets.js';
import {version} from '../support/version.js';
import {openBench, type OpenBench} from './open-bench.js';
import {preflight, type Preflight} from './preflight.js';

export type RunRequest = {
	directory?: string;
	overrides: Overrides;
	/** A stored run to go on with; `true` for the latest. */
	resume?: string | true;
};

export type PreparedRun = {
	root: string;
	plan: Plan;
	preflight: Preflight;
	resumed?: RunState;
	/** Puts the run on record. Nothing is spent until it is started. */
	open: () => Promise<Run>;
	close: () => Promise<void>;
};

/** Wires a source to the runner. */
export async function prepareRun(request: RunRequest): Promise<PreparedRun> {
	const files = locateBench(request.directory);
	const resumedDirectory = request.resume === undefined ? undefined : findRun(request.resume === true ? undefined : request.resume, files.root);
	const resumed = resumedDirectory === undefined ? undefined : await stoppedRun(resumedDirectory);
	const overrides = {...resumed?.conditions.at(-1)!.overrides, ...request.overrides};
	const bench = await openBench(files, overrides);
	let closeJournal: (() => void) | undefined;
	try {
		const plan = resumed ? planForResume(resumed, bench.plan) : bench.plan;
		const checked = await preflight(bench, plan, overrides);
		checked.problems.push(...changedPrograms(resumed, checked.versions));
		return {
			root: files.root,
			plan,
			preflight: checked,
			resumed,
			async open() {
				const {sandbox, prices, problems} = checked;
				if (!sandbox || problems.length > 0) {
					throw new InputError(problems.join('\n'));
				}

				const secrets = secretsOf(bench);
				const conditions: Conditions = {
					versions: {trialgrid: version, node: process.versions.node, ...checked.versions},
					platform: `${process.platform} ${process.arch}`,
					sandbox: sandbox.kind,
					overrides: {...overrides, agents: overrides.agents && redact(overrides.agents, secrets)},
				};
				const journal = resumedDirectory ? await resumeJournal(resumedDirectory, plan, conditions) : beginJournal(files.root, plan, conditions, secrets);
				closeJournal = journal.close;
				const executor = benchExecutor(bench, {...bench, sandbox, secrets});
				return new Run({
					...journal, plan, executor, prices, secrets,
				});
			},
			async close() {
				await bench.close();
				closeJournal?.();
				closeJournal = undefined;
			},
		};
	} catch (error) {
		await bench.close();
		throw error;
	}
}

async function stoppedRun(directory: string): Promise<RunState> {
	const {openRun} = await import('../stored/open-run.js');
	const state = openRun(directory);
	if (state.status === 'running') {
		throw new InputError(`Run ${path.basename(directory)} is still going, so there is nothing to resume.`);
	}

	return state;
}

/** Another version of an agent is another subject. */
function changedPrograms(resumed: RunState | undefined, versions: Record<string, string>): string[] {
	const before = resumed?.conditions.at(-1)!.versions ?? versions;
	return Object.entries(versions).filter(([name, now]) => before[name] !== now)
		.map(([name, now]) => `This run began with ${name} ${before[name]}, and ${now} is installed now. Put that back, or start a new run.`);
}

function secretsOf({plan, judges, environment, sandboxValues}: OpenBench): ReturnType<typeof findSecrets> {
	const keyNames = [...plan.cells.map(({engine}) => engine), ...judges].flatMap(engine => typeof engine?.apiKeyEnv === 'string' ? [engine.apiKeyEnv] : []);
	return findSecrets({...sandboxValues, ...environment}, keyNames);
}
