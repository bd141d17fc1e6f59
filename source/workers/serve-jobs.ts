import process from 'node:process';
import type {ModelReply} from '../engines/conversation.js';
import {messageOf} from '../support/input-error.js';
import type {
	FromWorker, HostedCalls, JobResult, ToWorker, WorkerLink,
} from './messages.js';
import {remoteLink} from './remote-link.js';
import {optimiseLater} from './tune-engine.js';

type Job<Input = never> = (input: Input, link: WorkerLink) => Promise<JobResult>;

/** A worker's main loop: one job at a time. */
export function serveJobs(jobs: Record<string, Job>): void {
	const send = process.send!.bind(process) as (message: FromWorker) => void;
	// Authors' libraries take a `send` for a sign that a test runner is listening.
	process.send = undefined;
	// Or the processes that they fork would inherit the snapshot's flags.
	process.execArgv = [];
	optimiseLater();
	const {link: trialLink, ask, hear, awaitsAnswer} = remoteLink<HostedCalls>(call => {
		send({type: 'link', ...call});
	});
	const link: WorkerLink = {...trialLink, converse: async (...parameters) => await ask('converse', ...parameters) as ModelReply};

	process.on('disconnect', () => process.exit(0));
	process.on('message', async (message: ToWorker) => {
		if (message.type === 'answer') {
			hear(message);
			return;
		}

		const result = await jobs[message.name]!(message.input as never, link).catch((error: unknown) => ({error: messageOf(error), isReusable: false}));
		// The code that waits would wake in the next job, and spend as that one.
		send({type: 'result', ...result, isReusable: result.isReusable && !awaitsAnswer()});
	});
	send({type: 'ready'});
}
