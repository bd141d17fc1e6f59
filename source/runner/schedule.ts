import {slotsInOrder, type Slot} from '../plan/trial-id.js';
import {mayRedo, trialAt, type RunState} from '../results/state.js';

/** The trials that are still owed, in the order that they start. Each is judged only when its turn comes. */
export function * owedTrials(state: RunState): Generator<Slot> {
	for (const slot of slotsInOrder(state.plan)) {
		const trial = trialAt(state, slot);
		if (!trial || mayRedo(trial)) {
			yield slot;
		}
	}
}
