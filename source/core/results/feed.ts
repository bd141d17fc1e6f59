import type {Command, RunEvent} from '../events.js';
import type {RunState} from './state.js';

export type Doing = {
	/** `engine` is a wait for one that is down or rate limited, and `turn` for one that is only busy. */
	kind: 'starting' | 'working' | 'model' | 'tool' | 'tests' | 'retry' | 'engine' | 'turn' | 'budget' | 'queue';
	text: string;
	/** The model that it waits for has begun to reason, and may show none of that. */
	isThinking?: boolean;
	/** When a wait ends. */
	until?: number;
	/** A reason for a person to look, which only the trial itself can know. */
	flag?: string;
};

/** What a running trial is up to. This is not history: it is never journalled, and may be lost. */
export type Activity = {
	doing: Doing;
	/** When the trial last showed any sign of life. */
	heardAt: number;
	/** How long it had waited by then, for providers and the budget. */
	waitedMs?: number;
	/** Estimates for the calls still streaming; the provider's count replaces them. */
	pending: {input: number; output: number; usd: number};
	/** The end of the reply that is streaming. */
	streaming: string;
	/** The latest tool call, and how often in a row it was made. */
	repeated?: {text: string; times: number};
};

export type WorkerView = {
	name: string;
	state: 'preparing' | 'ready' | 'draining' | 'silent' | 'refusing';
	/** This run's trials on it, and how many trials it takes at once from all runs. */
	busy: number;
	seats: number;
	refusal?: string;
	/** The worker's warnings, without those that the runner has already given. */
	warnings?: string[];
};

/** The workers of a run that uses a queue. Like activity, it is never journalled. */
export type FleetView = {
	address: string;
	isConnected: boolean;
	/** The server's last error reply, until it takes such commands again. */
	errorReply?: string;
	workers: WorkerView[];
};

/** A run as the app and the reports see it, whichever process owns it. */
export type RunFeed = {
	readonly directory: string;
	readonly state: RunState;
	readonly activity: ReadonlyMap<string, Activity>;
	readonly fleet?: FleetView;
	/** Why commands cannot reach the runner, where they cannot. */
	readonly unreachable?: string;
	/** The listener gets each event after the state has, and no event for a change of activity. */
	subscribe: (listener: (event?: RunEvent) => void) => () => void;
	send: (command: Command) => void;
};
