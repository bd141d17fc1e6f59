import fs from 'node:fs';
import path from 'node:path';
import type {Evidence, Fault} from '../journal/events.js';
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
export function benchExecutor({plan, bundle, subjects, tasks, cells, needsNewWorkers}: LoadedBench, {root, pool, scratch, sandbox, secrets}: BenchRuntime): Executor {
	const isModelCompared = new Set(plan.cells.map(({axes}) => axes.model)).size > 1;
	const broken = new Map<string, {fault: Fault; attempts: Set<number>}>();
	let worlds = 0;
	return {
		async execute({task, cell, attempt, timeoutMs, output}, link) {
			const pair = `${cell.hash} ${task.hash}`;
			const known = broken.get(pair);
			// A new attempt would be paid for in vain. A retry is someone saying that the cause is mended.
			if (known && !known.attempts.has(attempt)) {
				known.attempts.add(attempt);
				link.fail(known.fault);
				return {keepEvidence: async () => undefined};
			}

			broken.delete(pair);
			const {file, template, hidden} = tasks.get(task.id)!;
			const world = {directory: path.join(scratch, String(++worlds)), template};
			const job: TrialJob = {
				bundle, root, subjects, isModelCompared, needsNewWorkers, file, hidden, task: task.id, cell: cell.id, ...cells.get(cell.id)!, attempt, timeoutMs, output, world, measures: plan.measures, sandbox, secrets,
			};
			try {
				await pool.run('trial', job, {link, signal: link.signal});
			} catch (error) {
				link.died((error as Error).message, !(error instanceof WorkerDied) || error.isCrash);
			}

			if (link.taskFault) {
				broken.set(pair, {fault: link.taskFault, attempts: new Set([...broken.get(pair)?.attempts ?? [], attempt])});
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
