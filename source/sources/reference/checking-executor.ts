import path from 'node:path';
import type {Fault} from '../../core/events.js';
import {passes, type Observation} from '../../core/plan/measures.js';
import type {Measure, Plan} from '../../core/plan/plan.js';
import {
	nothingLeft,
	type Assignment,
	type ExecutionLink,
	type Executor,
	type EndedTrial,
	type Solution,
} from '../../runner/executor.js';
import {overrideLink} from '../../runner/override-link.js';
import {brokenFault, solutionName} from './solutions.js';

type Leg = {ended: EndedTrial; observations: Map<string, Observation>; failure?: Fault; goalNote?: string};

/**
Adds the reference check to any executor: the check itself in a reference run, and its verdicts in every other. It also
turns away a task that has no image.
*/
export function checkingExecutor(inner: Executor, {isReference, measures: [score]}: Plan): Executor {
	return {
		async execute(assignment, link) {
			const {imageProblem} = assignment.task;
			if (imageProblem !== undefined) {
				link.fail({kind: 'boot', cause: 'harness', message: imageProblem});
				return nothingLeft;
			}

			if (isReference) {
				return check(inner, assignment, link, score!);
			}

			const {verdict = 'sound', reason, run} = assignment.task.check ?? {};
			if (verdict === 'sound' || verdict === 'unchecked') {
				return inner.execute(assignment, link);
			}

			link.fail({
				kind: 'indiscriminate',
				cause: 'harness',
				message: `Run ${run} found this task ${verdict}, so it scores nothing until it changes. ${reason}`,
			});
			return nothingLeft;
		},
	};
}

/** Each solution gets a fresh world. Only the reference's observations become the trial's. */
async function check(
	inner: Executor,
	assignment: Assignment,
	link: ExecutionLink,
	score: Measure,
): Promise<EndedTrial> {
	const mustFail: Solution[] = [
		'nothing',
		...Array.from({length: assignment.task.wrongSolutions ?? 0}, (_, wrong) => ({wrong})),
	];
	for (const solution of mustFail) {
		const {ended, observations, failure} = await runLeg(inner, assignment, link, solution);
		if (!failure && passes(score, observations.get(score.name))) {
			link.fail({
				kind: 'indiscriminate',
				cause: 'subject',
				message: `It cannot tell right from wrong: ${solutionName(solution)} passes.`,
			});
		}

		await ended.keepEvidence({retain: false, hasFinishedSetup: true});
		if (link.signal.aborted) {
			return nothingLeft;
		}
	}

	const {ended, observations, failure, goalNote} = await runLeg(inner, assignment, link, 'reference');
	for (const [name, value] of observations) {
		link.observed(name, value);
	}

	if (failure !== undefined || !passes(score, observations.get(score.name))) {
		link.fail(brokenFault(`the reference does not pass. ${failure?.message ?? goalNote ?? ''}`.trimEnd()));
	}

	return ended;
}

/** Where a solution's files go, inside the try's folder. */
function folderOf(solution: Solution): string {
	if (typeof solution === 'object') {
		return `wrong-${solution.wrong + 1}`;
	}

	return solution === 'reference' ? '' : solution;
}

/** Runs one solution as a trial of its own, whose observations and failure are held back from the real link. */
async function runLeg(inner: Executor, assignment: Assignment, link: ExecutionLink, solution: Solution): Promise<Leg> {
	const folder = folderOf(solution);
	const ending = new AbortController();
	const leg: Omit<Leg, 'ended'> = {observations: new Map()};
	const legLink = overrideLink(link, {
		signal: AbortSignal.any([link.signal, ending.signal]),
		observed: (name, value) => leg.observations.set(name, value),
		record(entry) {
			if (entry.kind === 'note' && entry.topic === 'goal') {
				leg.goalNote = entry.text;
			}

			link.record(entry);
		},
		attached(attachment) {
			link.attached({
				...attachment,
				name: path.join(folder, attachment.name),
				file: path.join(folder, attachment.file),
			});
		},
		fail(fault, scope) {
			// A test that throws at what a solution left has not been passed, and the check goes on.
			if (fault.cause === 'subject' && fault.kind !== 'indiscriminate') {
				leg.failure ??= fault;
				ending.abort();
			} else {
				link.fail(fault, scope);
			}
		},
		died(message, isCrash) {
			if (!ending.signal.aborted) {
				link.died(message, isCrash);
			}
		},
	});

	link.record({kind: 'note', topic: 'check', text: `Trying ${solutionName(solution)}.`});
	const ended = await inner.execute({...assignment, solution, output: path.join(assignment.output, folder)}, legLink);
	// The clock stands until the next leg starts it afresh, since waiting for a device is no solution's time.
	link.holdClock('grading', Number.POSITIVE_INFINITY);
	return {...leg, ended};
}
