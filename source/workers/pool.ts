import type {TrialLink} from '../trial/link.js';
import {WorkerProcess, type WorkerOptions} from './worker-process.js';

/** Keeps workers warm between jobs. It grows to the number of jobs in hand. */
export class WorkerPool {
	readonly #all = new Set<WorkerProcess>();
	#idle: WorkerProcess[] = [];

	constructor(private readonly options: WorkerOptions) {}

	/** Starts a worker now, to be ready by the time that there is a job for it. */
	warm(): void {
		this.#idle.push(this.#spawn());
	}

	/** The signal kills the worker. Either way this settles only when nothing of the job is left running. */
	async run<Value>(job: string, input: unknown, {link, signal}: {link?: Partial<TrialLink>; signal?: AbortSignal} = {}): Promise<Value> {
		this.#idle = this.#idle.filter(worker => worker.isAlive);
		const worker = this.#idle.pop() ?? this.#spawn();
		const kill = (): void => {
			void worker.kill();
		};

		let isReusable = false;
		signal?.addEventListener('abort', kill);
		try {
			const result = await worker.run(job, input, link);
			isReusable = result.isReusable;
			if (result.error !== undefined) {
				throw new Error(result.error);
			}

			return result.value as Value;
		} finally {
			signal?.removeEventListener('abort', kill);
			if (isReusable && worker.isAlive) {
				this.#idle.push(worker);
			} else {
				await worker.kill();
				this.#all.delete(worker);
			}
		}
	}

	async close(): Promise<void> {
		await Promise.all([...this.#all].map(async worker => worker.kill()));
	}

	#spawn(): WorkerProcess {
		const worker = new WorkerProcess(this.options);
		this.#all.add(worker);
		return worker;
	}
}
