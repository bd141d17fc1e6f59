import {journalFile} from '../journal/layout.js';
import {liveOwner} from '../journal/owner.js';
import {JournalReader} from '../journal/reader.js';
import {markInterrupted, reduce} from '../results/reducer.js';
import type {RunState} from '../results/state.js';
import {InputError} from '../support/input-error.js';
import {shownPath} from '../support/paths.js';

export type Replay = {state: RunState; wholeBytes: number};

export function replay(runDirectory: string): Replay {
	const reader = new JournalReader(runDirectory);
	let state: RunState | undefined;
	reader.read(event => {
		state = reduce(state, event);
	});
	if (!state) {
		throw new InputError(`${shownPath(journalFile(runDirectory))} is empty: the run died before it began.`);
	}

	return {state, wholeBytes: reader.wholeBytes};
}

/** A stored run as it stands now: one whose runner is dead is interrupted, never running. */
export function openRun(runDirectory: string): RunState {
	// Asked first, since a runner may finish while its journal is being read.
	const isOwned = liveOwner(runDirectory) !== undefined;
	const {state} = replay(runDirectory);
	if (!isOwned) {
		markInterrupted(state);
	}

	return state;
}
