import type {TrialLink} from '../trial/link.js';
import type {Meter} from './meter.js';

/** What everything that calls a model in one trial shares. */
export type TrialScope = {
	link: TrialLink;
	meter: Meter;
	/** The user's keys and addresses, as they were before the author's code ran. */
	environment: NodeJS.ProcessEnv;
	task: string;
	attempt: number;
};
