import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {limits} from '../../../core/plan/limits.js';
import {awakeNow} from '../../../support/awake-time.js';
import {clip} from '../../../support/clip.js';
import type {ImageWorld, ImageWorldOptions} from '../../../world/sandbox/container/image-world.js';
import type {ExecResult} from '../../../world/sandbox/types.js';
import type {World} from '../../../world/workspace/world.js';
import type {HealthCheck} from '../format/task-file.js';
import type {HeldTask} from '../hold-task.js';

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
		await (container.box.isRestored ? container.#keepImagesTests() : container.#furnish());
		return container;
	}

	/** What the image itself has in /tests. Unlike what the agent puts there, the grader may need it. */
	readonly imagesTests: string;
	#entrypointEnding: ExecResult | undefined;

	private constructor(
		readonly world: World,
		readonly box: ImageWorld,
		readonly task: HeldTask,
	) {
		this.imagesTests = this.newFolder();
		void box.entrypointEnded?.then(ending => {
			this.#entrypointEnding = ending;
		});
	}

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
		return shell.exec('/solution/solve.sh', {env: variables, timeoutMs, merge: true, outputBytes: limits.outputBytes});
	}

	async #keepImagesTests(): Promise<void> {
		await this.box.copyOut('/tests', this.imagesTests);
		fs.chmodSync(this.imagesTests, 0o755);
	}

	async #furnish(): Promise<void> {
		const {box, task} = this;
		await Promise.all([
			...['agent', 'verifier', 'artifacts'].map(async name => box.makeEmptyFolder(`/logs/${name}`)),
			this.#keepImagesTests(),
			task.filesToCopy === undefined ? undefined : box.copyIn(task.filesToCopy, '.'),
		]);
		if (task.healthCheck) {
			await this.#waitUntilHealthy(task.healthCheck);
		}

		this.checkEntrypoint();
		// This must fail before an agent is paid. An ENTRYPOINT may yet make the user.
		if (task.grader.user !== undefined && !box.entrypointEnded) {
			await box.checkUser(task.grader.user);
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
