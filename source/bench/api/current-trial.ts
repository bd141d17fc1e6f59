import type {TrialScope} from '../../engines/scope.js';
import type {Recorder} from '../../trial/recorder.js';

type CurrentTrial = {recorder: Recorder; scope: TrialScope};

let current: CurrentTrial | undefined;

export function setCurrentTrial(trial: CurrentTrial | undefined): void {
	current = trial;
}

export function currentTrial(what: string): CurrentTrial {
	if (!current) {
		throw new Error(`${what} belongs inside a test.`);
	}

	return current;
}
