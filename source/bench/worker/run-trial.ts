import path from 'node:path';
import process from 'node:process';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {stripVTControlCharacters} from 'node:util';
import type {CommandFiles} from '../../agents/scope.js';
import {createSubject} from '../../agents/subject.js';
import {Meter} from '../../engines/meter.js';
import type {Fault} from '../../journal/events.js';
import type {Measure} from '../../plan/plan.js';
import type {SandboxSetup} from '../../sandbox/types.js';
import {clip} from '../../support/clip.js';
import type {Secrets} from '../../support/secrets.js';
import {TrialFault} from '../../trial/fault.js';
import type {Stage, TrialLink} from '../../trial/link.js';
import {faultAt} from '../../trial/stages.js';
import type {JobResult} from '../../workers/messages.js';
import type {Hidden} from '../../workspace/grading-tree.js';
import type {WorldPlace} from '../../workspace/layout.js';
import {createWorkspace} from '../../workspace/workspace.js';
import {World} from '../../workspace/world.js';
import type {BenchConfig} from '../api/define-bench.js';
import {isFailedExpectation} from '../api/expect.js';
import {setCurrentTrial} from '../api/current-trial.js';
import {collectTests} from '../api/registry.js';
import {fixturesOf} from './fixtures.js';
import {resolveCell, workspaceFor, type Subjects} from './matrix.js';
import {describeError, placeOfError} from './place-of-error.js';
import {Realm} from './realm.js';
import {createRecorder} from './recorder.js';
import {listenForStrays} from './stray-output.js';

export type TrialJob = {
	bundle: string;
	root: string;
	subjects: Subjects;
	commandFiles?: CommandFiles;
	isModelCompared: boolean;
	needsNewWorkers: boolean;
	file: string;
	hidden?: Hidden;
	task: string;
	cell: string;
	picks: number[];
	attempt: number;
	timeoutMs: number;
	output: string;
	world: WorldPlace;
	measures: Measure[];
	sandbox: SandboxSetup;
	secrets: Secrets;
};

const startingEnvironment = {...process.env};

// A loop that prints would otherwise queue messages faster than the runner could take them.
const mostLoggedCharacters = 1_000_000;

export async function runTrial(job: TrialJob, link: TrialLink): Promise<JobResult> {
	const trial = new TrialInWorker(job, link);
	let logged = 0;
	listenForStrays({
		onOutput(text) {
			if (logged < mostLoggedCharacters) {
				logged += text.length + 100;
				link.record({kind: 'note', topic: 'log', text: clip(text, 16_000).trimEnd() + (logged < mostLoggedCharacters ? '' : '\n[further output is left out]')});
			}
		},
		onError(error) {
			trial.fail(error);
		},
	});

	try {
		return {isReusable: await trial.run() && !job.needsNewWorkers};
	} catch (error) {
		// The runner kills this process, and with it whatever the trial left.
		trial.fail(error);
		return {isReusable: false};
	} finally {
		listenForStrays(undefined);
		setCurrentTrial(undefined);
	}
}

class TrialInWorker {
	#stage: Stage = 'setup';

	constructor(private readonly job: TrialJob, private readonly link: TrialLink) {}

	/** Resolves to whether the process can serve another trial. */
	async run(): Promise<boolean> {
		const {job, link} = this;
		this.#enter('setup');
		const realm = new Realm(job.bundle, job.root);
		const config = ((await realm.modules.config?.())?.default ?? {}) as BenchConfig;
		const test = (await collectTests(realm.modules.tests[job.file]!)).find(({id}) => id === job.task);
		if (!test) {
			throw new Error(`${job.file} no longer declares "${job.task}". Titles must be the same each time that the file is loaded.`);
		}

		const cell = resolveCell(config, job.subjects, job.picks);
		const {files, tests = {}} = workspaceFor(config, test.options.workspace);
		const world = new World({...job.world, files, sandbox: job.sandbox});
		const workspace = createWorkspace(world, link, {
			benchRoot: job.root, tests, hidden: job.hidden, timeoutMs: job.timeoutMs,
		});
		const context = {
			workspace, fixtures: fixturesOf(job.root), cell: {id: job.cell, ...cell.values}, task: job.task, attempt: job.attempt,
		};
		const scope = {
			link, meter: new Meter(link), environment: startingEnvironment, task: job.task, attempt: job.attempt,
		};
		const recorder = createRecorder({
			...job,
			link,
			breakProtocol: error => {
				throw new TrialFault(this.fail(error, 'protocol'));
			},
		});
		setCurrentTrial({recorder, scope});

		await config.setup?.(context);
		realm.mayHaveProcesses ||= config.setup !== undefined;
		world.endSetup();
		this.#enter('test');

		const subject = createSubject(cell.agent, {
			...scope, engine: cell.engine, isModelCompared: job.isModelCompared, files: job.commandFiles, timeoutMs: job.timeoutMs, world, workspace,
		}, () => {
			this.#enter('acted');
		});
		await test.body({...context, agent: subject.agent});
		if (subject.isBusy()) {
			throw new TrialFault({kind: 'process', cause: 'harness', message: 'The test ended while the agent was still at work. Is an await missing before agent.request()?'});
		}

		// A rejection that nothing handles comes to light only after a turn of the event loop.
		await nextTurn();
		await world.close();
		return realm.close();
	}

	fail(error: unknown, kind: Fault['kind'] = isFailedExpectation(error) ? 'expect' : 'process'): Fault {
		const place = placeOfError(error, this.job.bundle);
		const message = `${place ? `${path.relative(this.job.root, place)}: ` : ''}${stripVTControlCharacters(describeError(error))}`;
		const fault = error instanceof TrialFault ? error.fault : faultAt(this.#stage, kind, message);
		this.link.fail(fault);
		return fault;
	}

	#enter(stage: Stage): void {
		this.#stage = stage;
		this.link.enter(stage);
	}
}
