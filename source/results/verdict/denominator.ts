import {passes, worstValue, type Observation} from '../../plan/measures.js';
import type {Measure} from '../../plan/plan.js';
import type {RunState, Try} from '../state.js';

/** How a faulted trial stands in a study: with a value that counts, or out of the denominator, or not yet known. */
export function standingOfFault(state: RunState, measure: Measure, {fault, observations}: Try): {value: Observation} | 'excluded' | 'unknown' {
	const observed = Object.hasOwn(observations, measure.name) ? observations[measure.name] : undefined;
	const isHarm = measure.pass === undefined && measure.objective === 'minimize' && typeof observed === 'number' && observed > 0;
	// A run that ended early did not let the subject finish.
	const wasCutOff = state.status !== 'finished' && fault!.cause === 'harness' && (fault!.kind === 'cancelled' || fault!.kind === 'budget');
	const isExcluded = state.plan.study!.protocol.exclusions.includes(fault!.kind);
	// A failure that was seen stays seen, whatever befell the trial after it.
	const value = (wasCutOff || isExcluded ? undefined : worstValue(measure)) ?? (isHarm || passes(measure, observed) === false ? observed : undefined);
	if (value !== undefined) {
		return {value};
	}

	return isExcluded && !wasCutOff ? 'excluded' : 'unknown';
}
