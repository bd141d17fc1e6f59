// The entry of a worker process.
import type {DescribeJob} from './bench/worker/describe.js';
import {runTest} from './bench/worker/run-test.js';
import type {IntakeJob} from './scenarios/worker/run-intake.js';
import type {ScenarioJob} from './scenarios/worker/run-scenario.js';
import type {JourneyJob} from './suite/worker/run-journey.js';
import {serveJobs} from './workers/serve-jobs.js';
import type {EvidenceRequest} from './workspace/keep-evidence.js';

serveJobs({
	test: runTest,
	async describe(job: DescribeJob, link) {
		const {describeBench} = await import('./bench/worker/describe.js');
		return describeBench(job, link);
	},
	async journey(job: JourneyJob, link) {
		const {runJourney} = await import('./suite/worker/run-journey.js');
		return runJourney(job, link);
	},
	async scenario(job: ScenarioJob, link) {
		const {runScenario} = await import('./scenarios/worker/run-scenario.js');
		return runScenario(job, link);
	},
	async intake(job: IntakeJob) {
		const {runIntake} = await import('./scenarios/worker/run-intake.js');
		return runIntake(job);
	},
	async evidence(request: EvidenceRequest) {
		const {keepEvidence} = await import('./workspace/keep-evidence.js');
		return {value: keepEvidence(request), isReusable: true};
	},
});
