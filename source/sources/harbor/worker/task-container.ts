import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {limits} from '../../../core/plan/limits.js';
import {awakeNow} from '../../../support/awake-time.js';
import {clip} from '../../../support/clip.js';
import type {SavedFolder} from '../../../world/sandbox/container/end-state.js';
import type {ImageWorld, ImageWorldOptions} from '../../../world/sandbox/container/image-world.js';
import type {ExecResult} from '../../../world/sandbox/types.js';
import type {World} from '../../../world/workspace/world.js';
import type {HealthCheck} from '../format/task-file.js';
import type {HeldTask} from '../hold-task.js';

// Some ENTRYPOINTs, such as a supervisor, never hand over.
const longestStartMs = 5000;
// A server that one leaves in the background needs a moment to begin listening.
const serviceStartMs = 2000;

export const imageOptionsOf = ({workdir, agent, variables, hasNetwork}: HeldTask): ImageWorldOptions => ({
	workdir,
	user: agent.user,
	env: variables,
	network: hasNetwork,
});

/** A task's container, laid out as Harbor lays it out. */
export class TaskContainer {
	static async start(world: World, task: HeldTask): Promise<TaskContainer> {
		const container = new TaskContainer(world, await world.sandboxes.imageWorld(), task);
		container.#imagesTests = await container.box.saveFolder('/tests', container.newFolder());
		if (!container.box.isRestored) {
			await container.#furnish();
		}

		return container;
	}

	/** What the image itself has in /tests. Unlike what the agent puts there, the grader may need it. */
	#imagesTests: SavedFolder | undefined;
	#entrypointEnding: ExecResult | undefined;

	private constructor(
		readonly world: World,
		readonly box: ImageWorld,
		readonly task: HeldTask,
	) {}

	/** Makes a folder on the host, which goes when the trial's world does. */
	newFolder(): string {
		const {directory} = this.world.options;
		fs.mkdirSync(directory, {recursive: true});
		return fs.mkdtempSync(path.join(directory, 'copied-'));
	}

	/** Under Harbor the container would have ended with its ENTRYPOINT, and there would be no reward. */
	checkEntrypoint(): void {
		if (this.#entrypointEnding) {
			const {exitCode, stdout} = this.#entrypointEnding;
			throw new Error(`The image's ENTRYPOINT exited with code ${exitCode}.\n${stdout}`.trim());
		}
	}

	/** Runs solve.sh as an agent would be run. */
	async solve({folder, variables}: NonNullable<HeldTask['solution']>, timeoutMs?: number): Promise<ExecResult> {
		await this.box.copyIn(folder, '/solution');
		const shell = await this.world.sandbox();
		const options = {env: variables, timeoutMs, merge: true, outputBytes: limits.outputBytes};
		return shell.exec('/solution/solve.sh < /dev/null', options);
	}

	/** Makes /tests what it is in the image, whose owners and modes may let a grader that is not root write there. */
	async resetTests(): Promise<void> {
		await this.box.makeEmptyFolder('/tests', 0o755);
		await this.box.restoreFolder(this.#imagesTests!);
	}

	async #furnish(): Promise<void> {
		const {box, task} = this;
		await Promise.all([
			...['agent', 'verifier', 'artifacts'].map(async name => box.makeEmptyFolder(`/logs/${name}`)),
			task.filesToCopy === undefined ? undefined : box.copyIn(task.filesToCopy, '.'),
		]);
		// An ENTRYPOINT may use those folders at once.
		const entrypoint = box.runEntrypoint();
		void entrypoint?.then(ending => {
			this.#entrypointEnding = ending;
		});
		if (task.healthCheck) {
			await this.#waitUntilHealthy(task.healthCheck);
		} else if (entrypoint) {
			await this.#waitUntilStarted();
		}

		this.checkEntrypoint();
		// This must fail before an agent is paid. An ENTRYPOINT may yet make the user.
		if (task.grader.user !== undefined && !entrypoint) {
			await box.checkUser(task.grader.user);
		}
	}

	/** Harbor takes seconds to set an agent up, so a task may count on its ENTRYPOINT's work being done by then. */
	async #waitUntilStarted(): Promise<void> {
		const end = awakeNow() + longestStartMs;
		while (awakeNow() < end && !this.#entrypointEnding && !(await this.box.hasHandedOver())) {
			await delay(20);
		}

		if (!this.#entrypointEnding && (await this.box.hasServices())) {
			await delay(Math.max(0, Math.min(serviceStartMs, end - awakeNow())));
		}
	}

	/** As in Docker, failures in the start period do not count. */
	async #waitUntilHealthy(check: HealthCheck): Promise<void> {
		const startPeriodEnd = awakeNow() + check.start_period_sec * 1000;
		const options = {timeoutMs: check.timeout_sec * 1000, merge: true, outputBytes: 4000};
		for (let failures = 0; ;) {
			const isStarting = awakeNow() < startPeriodEnd;
			const {exitCode, stdout} = await this.box.exec(check.command, options);
			if (exitCode === 0) {
				return;
			}

			this.checkEntrypoint();
			if (!isStarting && ++failures >= check.retries) {
				throw new Error(`The health check did not pass: ${clip(check.command, 200)}\n${stdout}`.trim());
			}

			await delay((isStarting ? check.start_interval_sec : check.interval_sec) * 1000);
		}
	}
}
