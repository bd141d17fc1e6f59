import {runCoverage, summarizeCell, type MissingReason} from './cell-summary.js';
import {testGates} from './gates.js';
import type {RunState} from './state.js';

export const exitCodes = {
	fine: 0, gateFailed: 1, badInput: 2, broken: 3, interrupted: 130,
};

const breakages: MissingReason[] = ['boot', 'process', 'protocol', 'expect', 'unproven', 'not-started'];

export function exitCodeOf(state: RunState): number {
	if (state.status === 'interrupted' || (state.status === 'stopped' && state.stoppedByHand)) {
		return exitCodes.interrupted;
	}

	const gates = testGates(state);
	if (gates.length > 0) {
		// A run still going has not yet shown that its gates hold.
		return state.status !== 'running' && gates.every(({holds}) => holds) ? exitCodes.fine : exitCodes.gateFailed;
	}

	const {missing} = runCoverage(state);
	const lacksScore = state.status !== 'running' && state.cells.some((_, cell) => scoredCount(state, cell) === 0);
	return lacksScore || breakages.some(reason => missing[reason]) ? exitCodes.broken : exitCodes.fine;
}

/** Trials with a value for the score; in a bench without measures, those that ran to their end. */
export function scoredCount(state: RunState, cell: number): number {
	const [score] = state.plan.measures;
	const {coverage, measures} = summarizeCell(state, cell);
	return score ? measures[score.name]!.n : coverage.completed;
}
