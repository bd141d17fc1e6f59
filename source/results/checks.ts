import type {Check} from '../plan/plan.js';
import {trialAt, type RunState} from './state.js';

/** How the message of an `indiscriminate` fault begins where a solution does not work, as against a goal that is too easy. */
export const brokenPrefix = 'Broken: ';

/** What a reference run has found of each task, in the plan's order. A task that never got to be tried is unchecked. */
export function verdictsOf(state: RunState): Check[] {
	const {plan, id: run} = state;
	return plan.tasks.map((_, task) => {
		const tries = Array.from({length: plan.settings.trials}, (_, index) => trialAt(state, {cell: 0, task, attempt: index + 1})?.latest);
		const hasPassed = tries.some(attempt => attempt?.status === 'completed');
		// The subject here is the task's own solutions, so their timeouts count against it too.
		const faults = tries.flatMap(attempt => attempt?.fault && (attempt.fault.cause === 'subject' || attempt.fault.kind === 'indiscriminate') ? [attempt.fault] : []);
		const tooEasy = faults.find(({kind, message}) => kind === 'indiscriminate' && !message.startsWith(brokenPrefix));
		if (faults.length === 0) {
			return hasPassed ? {verdict: 'sound', run} : {verdict: 'unchecked'};
		}

		return tooEasy ? {verdict: 'indiscriminate', reason: tooEasy.message, run} : {verdict: hasPassed ? 'flaky' : 'broken', reason: faults[0]!.message, run};
	});
}

export const isFlagged = (check: Check | undefined): boolean => check !== undefined && check.verdict !== 'sound' && check.verdict !== 'unchecked';

/** Each task's standing: by this run if it is a check, else as it was when the run began. */
export function checksOf(state: RunState): Array<Check | undefined> {
	return state.plan.isReference ? verdictsOf(state) : state.plan.tasks.map(({check}) => check);
}
