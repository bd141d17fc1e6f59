import fs from 'node:fs';
import path from 'node:path';
import {wantsDataset} from '../datasets/choice.js';
import type {Conditions} from '../journal/events.js';
import {findRun} from '../journal/find-run.js';
import {lockName} from '../journal/layout.js';
import type {Overrides, Plan} from '../plan/plan.js';
import type {Study} from '../plan/study.js';
import {readAddress} from '../queue/address.js';
import {checkingExecutor} from '../reference/checking-executor.js';
import type {RunState} from '../results/state.js';
import {beginJournal, resumeJournal} from '../runner/open-journal.js';
import {planForResume} from '../runner/resume.js';
import {Run} from '../runner/run.js';
import {writeGenerated} from '../support/generated-files.js';
import {InputError} from '../support/input-error.js';
import {redact, withoutPassword} from '../support/secrets.js';
import {resumeProblems} from './check-resume.js';
import {locate, withAbsolutePaths} from './locate-source.js';
import type {OpenQueue} from './open-queue.js';
import {openSource, type OpenSource} from './open-source.js';
import {conditionsHere, preflight, type Preflight} from './preflight.js';

export type RunRequest = {
	directory?: string;
	overrides: Overrides;
	/** A stored run to go on with; `true` for the latest. */
	resume?: string | true;
	/** The URL of the server whose workers are to run the trials. */
	queue?: string;
};

export type PreparedRun = {
	root: string;
	plan: Plan;
	preflight: Preflight;
	resumed?: RunState;
	queue?: Pick<OpenQueue, 'address' | 'packBytes'>;
	/** Puts the run on record. Nothing is spent until it is started. */
	open: () => Promise<Run>;
	close: () => Promise<void>;
};

/** Wires a source to the runner. */
export async function prepareRun(request: RunRequest): Promise<PreparedRun> {
	const address = request.queue === undefined ? undefined : readAddress(request.queue);
	const located = locate(request.directory);
	const resumedDirectory = request.resume === undefined ? undefined : findRun(request.resume === true ? undefined : request.resume, located.root);
	const resumed = resumedDirectory === undefined ? undefined : await stoppedRun(resumedDirectory);
	const overrides = {...resumed?.conditions.at(-1)!.overrides, ...withAbsolutePaths(request.overrides)};
	const source = await openSource(located, overrides, {secrets: address?.secrets});
	let closeJournal: (() => void) | undefined;
	let queue: OpenQueue | undefined;
	try {
		const study = await studyOf(source, overrides, resumed);
		const plan = {...resumed ? planForResume(resumed, source.plan) : source.plan, study};
		const checked = await preflight(source, plan, overrides, address ? 'runner' : 'local');
		queue = address && await (await import('./open-queue.js')).openQueue(address, source, plan, overrides);
		checked.warnings.push(...queue?.warnings ?? []);
		checked.problems.push(...queue?.problems ?? [], ...resumed ? resumeProblems(resumed, plan, checked.versions) : []);
		return {
			root: located.root,
			plan,
			preflight: checked,
			resumed,
			queue,
			async open() {
				const {sandbox, prices, problems} = checked;
				if (problems.length > 0) {
					throw new InputError(problems.join('\n'));
				}

				const {secrets} = source;
				const conditions: Conditions = {
					...conditionsHere(checked),
					...(queue && checked.needsSandbox && {sandbox: 'remote'}),
					overrides: {...overrides, agents: overrides.agents && redact(overrides.agents, secrets), memoryUrl: overrides.memoryUrl && withoutPassword(overrides.memoryUrl)},
				};
				writeGenerated(located.root, {});
				const fleet = await queue?.start();
				const executor = checkingExecutor(fleet ?? await source.start({...source, sandbox}), plan);
				const journal = resumedDirectory ? await resumeJournal(resumedDirectory, plan, conditions) : beginJournal(located.root, plan, conditions, secrets);
				closeJournal = journal.close;
				if (study?.freeze !== undefined) {
					const {logRun, loggedRunOf} = await import('../study/run-log.js');
					logRun(located.root, loggedRunOf(journal.state));
					closeJournal = () => {
						journal.close();
						logRun(located.root, loggedRunOf(journal.state));
					};
				}

				return new Run({
					...journal, plan, executor, fleet, prices, secrets,
				});
			},
			async close() {
				await queue?.close();
				await source.close();
				closeJournal?.();
				closeJournal = undefined;
			},
		};
	} catch (error) {
		await queue?.close();
		await source.close();
		throw error;
	}
}

async function studyOf(source: OpenSource, overrides: Overrides, resumed: RunState | undefined): Promise<Study | undefined> {
	const {root, plan} = source;
	if (overrides.pilot && !plan.study) {
		throw new InputError('--pilot is for a study, and this run has no protocol.');
	}

	const hasLostProtocol = fs.existsSync(path.join(root, lockName)) && !overrides.reference && !wantsDataset(overrides);
	return plan.study ?? resumed?.plan.study ?? hasLostProtocol ? (await import('../study/phase.js')).studyOfRun(source, overrides, resumed) : undefined;
}

async function stoppedRun(directory: string): Promise<RunState> {
	const {openRun} = await import('../stored/open-run.js');
	const state = openRun(directory);
	if (state.status === 'running') {
		throw new InputError(`Run ${path.basename(directory)} is still going, so there is nothing to resume.`);
	}

	return state;
}
