import type {Fault} from '../journal/events.js';

/** Thrown to unwind a trial whose fault is already known. */
export class TrialFault extends Error {
	override name = 'TrialFault';

	constructor(readonly fault: Fault) {
		super(fault.message);
	}
}
