import {heldCommand} from '../../../agents/held-command.js';
import {bootAgent, createSubject} from '../../../agents/subject.js';
import {raise, trialEnded, TrialFault} from '../../../core/trial/fault.js';
import type {TrialLink} from '../../../core/trial/link.js';
import type {JobResult, WorkerLink} from '../../../runner/pool/messages.js';
import {clipAndFlag} from '../../../support/clip.js';
import {messageOf} from '../../../support/input-error.js';
import {endStateFiles} from '../../../world/sandbox/container/end-state.js';
import {createWorkspace} from '../../../world/workspace/workspace.js';
import {World} from '../../../world/workspace/world.js';
import {AuthorCode} from '../../bench/worker/author-code.js';
import {resolveCell, type ResolvedCell} from '../../cells/matrix.js';
import {TrialHost, type TrialJob, type WorkerPhases} from '../../trial-host.js';
import {showsFailedDownload} from '../format/lacking.js';
import {isFullReward, type Rewards} from '../format/rewards.js';
import type {HeldTask} from '../hold-task.js';
import {excuseReference, gradeTask, type Verdict} from './grade-task.js';
import {keepContainerChanges, markAsUnsaved, notAgentsWork} from './keep-changes.js';
import {recallContainer, wholeTurn, type RecalledContainer} from './recall-container.js';
import {RoomCheck} from './room-check.js';
import {imageOptionsOf, TaskContainer} from './task-container.js';

/** `bundle` is the config's code, where there is one. */
export type HarborJob = TrialJob & {
	held: HeldTask;
	bundle?: string;
	needsNewWorkers: boolean;
	hasDeclaredMeasures: boolean;
	keepsNoFiles: boolean;
};

// The task's own limits end its commands. This is for the engine's work around them.
const overheadMs = 600_000;
// At worst the trial's grader runs four times, and two controls run it twice each.
const mostGradings = 8;
const shownOutputCharacters = 2000;
const noScore = 'None of these is "reward". To make one of them the score, declare the measures in a config.';

/** One attempt at a Harbor task. */
export async function runHarborTask(job: HarborJob, link: WorkerLink): Promise<JobResult> {
	const host = new TrialHost(job, link, error => ({kind: 'process', message: messageOf(error)}));
	return host.run(async () => {
		// The task's timeout is its agent's alone.
		link.holdClock('preparing', longestSetupMs(job.held));
		const phases = await setUp(job, host);
		link.releaseClock('preparing');
		return phases;
	});
}

function longestSetupMs({healthCheck: check}: HeldTask): number {
	const seconds = check ? check.start_period_sec + (check.retries + 1) * (check.timeout_sec + check.interval_sec) : 0;
	return overheadMs + seconds * 1000;
}

async function setUp(job: HarborJob, host: TrialHost): Promise<WorkerPhases> {
	const authorCode = job.bundle === undefined ? undefined : new AuthorCode(job.bundle, job.root);
	const cell = resolveCell((await authorCode?.modules.config?.())?.default ?? {}, job.subjects, job.picks);
	const {mounts} = heldCommand(job.commandFiles, job.sandbox.kind);
	const recalled = job.replay && (await recallContainer(job, host.scope.link));
	const image = {...imageOptionsOf(job.held), mounts, endState: recalled?.endState};
	const world = new World({...job.world, sandbox: job.sandbox, image});
	world.sandboxes.link = host.scope.link;
	host.scope.link.doing({kind: 'working', text: 'starting the container'});
	const attempt = new Attempt(job, host, await TaskContainer.start(world, job.held));
	return {
		world,
		act: async () => (recalled ? attempt.replay(recalled) : attempt.act(cell)),
		grade: async () => attempt.grade(),
		release: async () => ((await authorCode?.close()) ?? true) && !job.needsNewWorkers,
	};
}

class Attempt {
	readonly #link: TrialLink;
	readonly #room: RoomCheck;
	readonly #timeIsUp = new AbortController();
	#stopReason = 'done';
	/** Why the solution may have failed here, and yet work elsewhere. */
	#mishap: string | undefined;

	constructor(
		private readonly job: HarborJob,
		private readonly host: TrialHost,
		private readonly container: TaskContainer,
	) {
		this.#link = host.scope.link;
		this.#room = new RoomCheck(container, this.#link);
	}

	async act(cell: ResolvedCell): Promise<void> {
		markAsUnsaved(this.container);
		const timeIsUp = this.#stopWhenTimeIsUp();
		const turn = this.#room.duringTurn(async () =>
			this.job.solution ? this.host.lifecycle.acting(async () => this.#solve()) : this.#ask(cell),
		);
		try {
			await Promise.race([turn, timeIsUp]);
			await turn;
		} catch (error) {
			await this.container.box.stopAgent();
			await keepContainerChanges(this.container, this.#link);
			throw error;
		}
	}

	/** The container is already as the agent left it. From here on, a failure may be the agent's doing. */
	async replay({reply: {stopReason}}: RecalledContainer): Promise<void> {
		await this.host.lifecycle.acting(async () => {
			this.#link.noted({stopReason});
		});
	}

	async grade(): Promise<void> {
		const {job, container} = this;
		const link = this.#link;
		const controlMs = longestSetupMs(job.held) + job.timeoutMs;
		link.holdClock('grading', overheadMs + mostGradings * job.held.grader.timeoutMs + 2 * controlMs);
		if (!job.replay) {
			await this.#endTurn();
		}

		link.doing({kind: 'tests', text: 'running the grader'});
		const verdict = await this.#room.duringGrading(async () => gradeTask(container, {...job, link}));
		this.#report(job.solution === 'reference' ? excuseReference(verdict, this.#mishap) : verdict);
	}

	async #endTurn(): Promise<void> {
		const {job, container} = this;
		const link = this.#link;
		await container.box.stopAgent();
		if (this.#timeIsUp.signal.aborted) {
			this.#stopReason = 'timeout';
			this.#mishap = "The solution's time ran out.";
			link.noted({stopReason: 'timeout'});
			link.record({kind: 'note', topic: 'timeout', text: "The agent's time ran out. It was stopped, and is graded."});
		}

		link.doing({kind: 'working', text: 'saving the changes'});
		const isWanted = !job.solution && !job.keepsNoFiles;
		const failure = await keepContainerChanges(
			container,
			link,
			isWanted ? {folder: job.output, secrets: job.secrets} : undefined,
		);
		const gap = job.keepsNoFiles ? 'its changes were not kept, since "retain" was "never"' : failure;
		const unrecorded = gap && `its container cannot be brought back: ${gap}`;
		if (unrecorded) {
			link.noted({unrecorded});
			link.record({kind: 'note', topic: 'diff', text: `This trial cannot be regraded, since ${unrecorded}.`});
		}

		// This comes before the answer, so that its fault carries over. A replay runs no ENTRYPOINT.
		container.checkEntrypoint();
		// No grader sees the reply's text.
		const reply = {text: '', stopReason: this.#stopReason};
		link.answered({reply, changes: unrecorded ? undefined : endStateFiles.list, unrestorable: unrecorded});
	}

	/** It throws if the trial ends first, as when it is aborted. */
	async #stopWhenTimeIsUp(): Promise<void> {
		if (!(await this.#link.untilTimeIsUp(overheadMs))) {
			throw trialEnded();
		}

		this.#timeIsUp.abort();
		await this.container.box.stopAgent();
	}

	async #solve(): Promise<void> {
		if (this.job.solution === 'reference') {
			this.#link.doing({kind: 'tool', text: 'solve.sh'});
			const {stdout, exitCode} = await this.container.solve(this.job.held.solution!);
			const output = clipAndFlag(stdout, 32_000);
			const text = `${output.text.trimEnd()}\n[solve.sh exited with code ${exitCode}]`.trim();
			this.#link.record({kind: 'note', topic: 'command', text, isClipped: output.isClipped});
			if (this.job.held.hasNetwork && showsFailedDownload(stdout)) {
				this.#mishap = "A download of the solution's failed.";
			}
		}
	}

	async #ask({agent, engine}: ResolvedCell): Promise<void> {
		const {job} = this;
		const {world, box} = this.container;
		const {signal} = this.#timeIsUp;
		const hasChangedElsewhere = async (): Promise<boolean> => {
			// A command that used all of its time has had its try. A preset that called no model in that time has not.
			if (signal.aborted) {
				return agent.type !== 'preset';
			}

			const {written, replaced} = await box.changes(notAgentsWork);
			return written.length + replaced.length > 0;
		};

		const workspace = createWorkspace(world, this.#link, {benchRoot: job.root, tests: {}, timeoutMs: job.timeoutMs});
		// A workspace's own check for room would miss what the agent wrote in the container.
		world.onAgentEnd = undefined;
		const scope = {...this.host.agentScope({engine, world, workspace, hasChangedElsewhere}), timeIsUp: signal};
		this.#link.requested(wholeTurn);
		try {
			const subject = createSubject(async () => bootAgent(agent, scope), scope);
			const reply = await subject.agent.request(job.held.instruction);
			this.#stopReason = reply.stopReason;
		} catch (error) {
			// The time may run out just as the agent opens a shell, which is then refused.
			if (error instanceof TrialFault || !signal.aborted) {
				throw error;
			}
		}
	}

	#report({grading: {rewards, outcomes, output}, fault}: Verdict): void {
		const link = this.#link;
		this.host.recorder.attach('test-stdout.txt', output);
		const ending = output.slice(-shownOutputCharacters).trim();
		if (fault) {
			// The other attempts at a task whose grader cannot work would be paid for in vain.
			link.fail(
				{...fault, message: `${fault.message}\n${ending}`.trim()},
				fault.cause === 'harness' ? 'task' : undefined,
			);
			throw new TrialFault(fault);
		}

		const reason = `The grader gave ${rewards!.reward ?? JSON.stringify(rewards)}.`;
		link.record({kind: 'note', topic: 'goal', text: reason});
		link.tested({outcomes, undone: [], failure: isFullReward(rewards!) ? undefined : {reason, output: ending}});
		if (rewards!.reward === undefined && !this.job.hasDeclaredMeasures) {
			// With no score, a reference check could only call the task broken.
			if (this.job.solution) {
				raise(link, {kind: 'unproven', cause: 'harness', message: `${reason} ${noScore}`});
			}

			link.record({kind: 'note', topic: 'check', text: noScore});
		}

		this.#observe(rewards!);
	}

	/** Unless a config declares the measures, each name in the reward file becomes one. */
	#observe(rewards: Rewards): void {
		for (const [name, value] of Object.entries(rewards)) {
			const measure = this.job.measures.find(candidate => candidate.name === name);
			if (!this.job.hasDeclaredMeasures) {
				this.#link.observed(name, value);
			} else if (measure) {
				this.host.recorder.observe(name, measure.type === 'boolean' ? value >= 1 : value);
			}
		}
	}
}
