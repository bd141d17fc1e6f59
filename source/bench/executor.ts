import fs from 'node:fs';
import path from 'node:path';
import type {Evidence} from '../journal/events.js';
import type {Executor} from '../runner/executor.js';
import type {SandboxSetup} from '../sandbox/types.js';
import type {Secrets} from '../support/secrets.js';
import type {WorkerPool} from '../workers/pool.js';
import {WorkerDied} from '../workers/worker-process.js';
import type {EvidenceRequest} from '../workspace/keep-evidence.js';
import type {LoadedBench} from './load.js';
import type {TrialJob} from './worker/run-trial.js';

export type BenchRuntime = {root: string; pool: WorkerPool; scratch: string; sandbox: SandboxSetup; secrets: Secrets};

/** Runs a bench's trials in local worker processes. */
export function benchExecutor({plan, bundle, subjects, tasks, cells}: LoadedBench, {root, pool, scratch, sandbox, secrets}: BenchRuntime): Executor {
	const isModelCompared = new Set(plan.cells.map(({axes}) => axes.model)).size > 1;
	let worlds = 0;
	return {
		async execute({task, cell, attempt, timeoutMs, output}, link) {
			const {file, template} = tasks.get(task.id)!;
			const world = {directory: path.join(scratch, String(++worlds)), template};
			const job: TrialJob = {
				bundle, root, subjects, isModelCompared, file, task: task.id, cell: cell.id, ...cells.get(cell.id)!, attempt, timeoutMs, output, world, measures: plan.measures, sandbox, secrets,
			};
			try {
				await pool.run('trial', job, {link, signal: link.signal});
			} catch (error) {
				link.died((error as Error).message, !(error instanceof WorkerDied) || error.isCrash);
			}

			return {
				// In a worker too: a large diff would freeze the screen, and the trial's own worker may be dead.
				async keepEvidence(options) {
					const request: EvidenceRequest = {
						...world, ...options, output, secrets,
					};
					return fs.existsSync(world.directory) ? pool.run<Evidence>('evidence', request) : undefined;
				},
			};
		},
	};
}
