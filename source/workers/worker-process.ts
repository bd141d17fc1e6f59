import {fork, type ChildProcess} from 'node:child_process';
import {
	killMarked, killWithGroup, markVariable, newMark,
} from '../support/marked-processes.js';
import type {TrialLink} from '../trial/link.js';
import {answerCall} from './answer-call.js';
import type {FromWorker, JobResult} from './messages.js';

export type WorkerOptions = {entry: string; cwd: string; environment: NodeJS.ProcessEnv; mark: string};

export class WorkerDied extends Error {
	override name = 'WorkerDied';

	constructor(message: string, readonly isCrash: boolean) {
		super(message);
	}
}

/** One warm process for authors' code, in a process group of its own. */
export class WorkerProcess {
	isAlive = true;
	readonly #child: ChildProcess;
	readonly #death: Promise<void>;
	#job: {link?: Partial<TrialLink>; resolve: (result: JobResult) => void; reject: (error: Error) => void} | undefined;

	constructor({entry, cwd, environment, mark: runMark}: WorkerOptions) {
		const mark = newMark(runMark);
		this.#child = fork(entry, {
			cwd, env: {...environment, [markVariable]: mark}, execArgv: [], detached: true, stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
		});
		this.#child.on('message', (message: FromWorker) => {
			if (message.type === 'result') {
				this.#job?.resolve(message);
				this.#job = undefined;
			} else {
				// A failed send means that the worker is dying.
				void answerCall(this.#job?.link, message, answer => this.#child.send(answer, () => undefined));
			}
		});
		this.#death = this.#watch(mark);
	}

	async run(name: string, input: unknown, link?: Partial<TrialLink>): Promise<JobResult> {
		return new Promise((resolve, reject) => {
			this.#job = {link, resolve, reject};
			// A failed send means that the worker is dying, which rejects the job.
			this.#child.send({type: 'job', name, input}, () => undefined);
		});
	}

	/** Resolves when it, and everything that it started, is dead. */
	async kill(): Promise<void> {
		if (this.isAlive && this.#child.pid) {
			killWithGroup(this.#child.pid);
		}

		this.isAlive = false;
		await this.#death;
	}

	async #watch(mark: string): Promise<void> {
		let said = '';
		this.#child.stderr!.on('data', (chunk: Buffer) => {
			said = (said + chunk.toString()).slice(-8000);
		});
		const death = await new Promise<WorkerDied>(resolve => {
			this.#child.on('error', error => {
				resolve(new WorkerDied(`A worker could not start: ${error.message}`, true));
			}).on('exit', (code, signal) => {
				// Messages sent just before the end may still be in the pipes.
				setImmediate(() => {
					const cause = /^.*(?:FATAL ERROR|Error:).*$/m.exec(said)?.[0];
					const ending = signal ? `was killed by ${signal}` : `exited with code ${code}`;
					resolve(new WorkerDied(`The process ${ending}${cause ? `: ${cause}` : '.'}`, signal === 'SIGKILL' || signal === 'SIGTERM'));
				});
			});
		});
		this.isAlive = false;
		if (this.#child.pid) {
			killWithGroup(this.#child.pid);
		}

		killMarked(mark);
		this.#child.stderr!.destroy();
		this.#job?.reject(death);
	}
}
