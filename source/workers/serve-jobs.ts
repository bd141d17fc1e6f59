import process from 'node:process';
import {messageOf} from '../support/input-error.js';
import type {TrialLink} from '../trial/link.js';
import type {FromWorker, JobResult, ToWorker} from './messages.js';
import {remoteLink} from './remote-link.js';

type Job<Input = never> = (input: Input, link: TrialLink) => Promise<JobResult>;

/** A worker's main loop: one job at a time. */
export function serveJobs(jobs: Record<string, Job>): void {
	const send = process.send!.bind(process) as (message: FromWorker) => void;
	// Authors' libraries take a `send` for a sign that a test runner is listening.
	process.send = undefined;
	const {link, hear} = remoteLink(call => {
		send({type: 'link', ...call});
	});

	process.on('disconnect', () => process.exit(0));
	process.on('message', async (message: ToWorker) => {
		if (message.type === 'answer') {
			hear(message);
			return;
		}

		const result = await jobs[message.name]!(message.input as never, link).catch((error: unknown) => ({error: messageOf(error), isReusable: false}));
		send({type: 'result', ...result});
	});
}
