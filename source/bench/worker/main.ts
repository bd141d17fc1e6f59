// The entry of a worker process.
import {serveJobs} from '../../workers/serve-jobs.js';
import type {EvidenceRequest} from '../../workspace/keep-evidence.js';
import type {DescribeJob} from './describe.js';
import {runTrial} from './run-trial.js';

serveJobs({
	trial: runTrial,
	async describe(job: DescribeJob, link) {
		const {describeBench} = await import('./describe.js');
		return describeBench(job, link);
	},
	async evidence(request: EvidenceRequest) {
		const {keepEvidence} = await import('../../workspace/keep-evidence.js');
		return {value: keepEvidence(request), isReusable: true};
	},
});
