import type {
	Attachment,
	Conditions,
	Drop,
	EventOf,
	KeptFiles,
	Fault,
	PhaseTimes,
	Reused,
	TestResults,
} from '../events.js';
import type {Observation} from '../plan/measures.js';
import type {Plan} from '../plan/plan.js';
import {trialsInCell, type Slot} from '../plan/trial-id.js';
import type {Spend} from './spend.js';

/** What judges, a simulated user and memory spent: in the total, and in no subject's cost. */
export type OtherSpend = Partial<Record<Exclude<EventOf<'call-reserved'>['role'], 'subject'>, Spend>>;

/** One go at a trial. A trial has several only when a fault that was not the subject's was redone. */
export type Try = {
	status: 'running' | 'completed' | 'faulted';
	startedAt: number;
	durationMs: number;
	waitedMs: number;
	/** Absent where the try never began to set up, and in runs stored by 0.1.0. */
	phases?: PhaseTimes;
	toolErrors: number;
	observations: Record<string, Observation>;
	spend: Spend;
	otherSpend?: OtherSpend;
	/** The estimates for its replies that were cut off and never counted, by call. */
	estimates?: Map<number, NonNullable<EventOf<'call-settled'>['estimate']>>;
	/** Why the agent stopped. Runs stored by 0.1.0 have it only for a dataset's reply that was not done. */
	stopReason?: string;
	/** The flags that it raised, if any. They are known only where `phases` is. */
	flags?: string[];
	failureClass?: string;
	/** Why a dataset's evaluator gave no score. */
	whyUnscored?: string;
	/** A dataset's answer that was marked wrong. Only a cell's first tasks keep one, as samples. */
	miss?: {answer: string; expected: string};
	tests?: TestResults;
	fault?: Fault;
	attachments?: Attachment[];
	evidence?: KeptFiles;
	/** Set where the agent's work is an earlier run's. The try's spend and times are then that run's too. */
	reused?: Reused;
};

export type Trial = Slot & {id: string; latest: Try; earlier: Try[]};

/**
The look at which a cell left a race, as its winner or by a `drop`. Only its first `trials` count. `surplus` is how many
later ones had started by then.
*/
export type Finish = {at: number; trials: number; z: number; surplus: number; drop?: Drop};

export type CellState = {
	/** Sparse; read it through `trialAt`. */
	trials: Array<Trial | undefined>;
	/** Over every try. */
	spend: Spend;
	otherSpend: OtherSpend;
	/** The models that its subject has called in this run. */
	models: Set<string>;
	stoppedBecause?: string;
	finish?: Finish;
	/** Changes whenever the cell's scores, or how its trials stand, may have. */
	revision: number;
};

/** The most that any one took, of some trials that ran to their end. */
type Peaks = {count: number; workedMs: number; usd: number; tokens: number};

export type OpenCall = Omit<EventOf<'call-reserved'>, 'trial'> & {trial: Trial};

export type RunState = {
	id: string;
	plan: Plan;
	/** From the start, then from each resume. */
	conditions: Conditions[];
	status: 'running' | EventOf<'run-ended'>['status'];
	reason?: string;
	paused: boolean;
	suspended: boolean;
	stoppedByHand: boolean;
	budgetSpent: boolean;
	/** The stop rule of a study that ended the run. */
	stop?: {rule: string; trial: string};
	/** `lookedUpTo` is how many trials of each cell the latest look used. */
	race?: {lookedUpTo: number; isOver: boolean; winner?: number};
	startedAt: number;
	/** When the run was last started or resumed, and how long it had run before that. */
	resumedAt: number;
	earlierMs: number;
	lastEventAt: number;
	cells: CellState[];
	running: Map<string, Trial>;
	/** Trials that a person asked to have redone, until they start. */
	retrying: Set<string>;
	/** The trials that ended last, newest first. */
	recent: Trial[];
	/** By `peerKeys`. */
	peaks: Map<string, Peaks>;
	openCalls: Map<number, OpenCall>;
	/** Calls that were cut off. Their counts may still come, from a worker that was thought to be lost. */
	cutOffCalls: Map<number, OpenCall & {knownUsd: number; heldUsd: number}>;
	lastCall: number;
	/** The most output tokens that each model has sent in one reply. */
	longestReplies: Map<string, number>;
	/** Trials whose latest try has ended, and the time that those tries took. */
	endedTrials: number;
	endedTrialsMs: number;
	/** What the subjects, judges, simulated user and memory spent together, in this run. The budget holds this. */
	spend: Spend;
	/** What earlier runs paid for the trials that this one has reused. The cells' and the tries' spend include it. */
	reusedSpend: Spend;
};

/** The message of an aborted trial's fault, and the reason that an aborted cell is stopped. */
export const abortedByHand = 'Aborted by hand.';

export const slotIndex = (state: RunState, {task, attempt}: Slot): number =>
	(attempt - 1) * state.plan.tasks.length + task;

export function trialAt(state: RunState, slot: Slot): Trial | undefined {
	return state.cells[slot.cell]!.trials[slotIndex(state, slot)];
}

/** What an event names must be in the state already, or the journal is damaged. */
export function known<Value>(value: Value | undefined, what: string): Value {
	if (value === undefined) {
		throw new Error(`The journal speaks of ${what}, which it does not have.`);
	}

	return value;
}

/** The key of a task's trials in all cells. */
export const anyCellKey = ({task}: Slot): string => String(task);

/** Whom a trial is measured against: its task's other trials in the same cell, else in any. */
export function peerKeys({cells, settings: {trials}}: Plan, slot: Slot): string[] {
	return [...(trials > 1 ? [`${slot.task} in ${slot.cell}`] : []), ...(cells.length > 1 ? [anyCellKey(slot)] : [])];
}

/** How many of a cell's trials count, from the first. It is all of them, unless the cell has left a race. */
export const neededTrials = ({cells, plan}: RunState, cell: number): number =>
	cells[cell]!.finish?.trials ?? trialsInCell(plan);

/** One that is not needed is in no score even if it ran, since those that ended in time are the quick ones. */
export const isNeeded = (state: RunState, slot: Slot): boolean =>
	slotIndex(state, slot) < neededTrials(state, slot.cell);

/** The cell's trials that have started, needed or not. */
export const startedTrials = (state: RunState, cell: number): Trial[] =>
	state.cells[cell]!.trials.filter(trial => trial !== undefined);

/** The cell's trials that had started, after its last look, by the time that it left a race. */
export const surplusTrials = (state: RunState, cell: number): Trial[] =>
	state.cells[cell]!.trials.slice(neededTrials(state, cell)).filter(trial => trial !== undefined);

/** The cell's trials that have started, and count. */
export const trialsOf = (state: RunState, cell: number): Trial[] =>
	state.cells[cell]!.trials.slice(0, neededTrials(state, cell)).filter(trial => trial !== undefined);

export function elapsedMs(state: RunState, now: number): number {
	return state.earlierMs + Math.max(0, (state.status === 'running' ? now : state.lastEventAt) - state.resumedAt);
}

export function ranUnsandboxed(state: RunState): boolean {
	return state.conditions.some(({sandbox}) => sandbox === 'none');
}

export const triesOf = ({earlier, latest}: Trial): Try[] => [...earlier, latest];

export function isOfFirstRelease({conditions}: {conditions: Conditions[]}): boolean {
	return conditions[0]!.versions.trialgrid === '0.1.0';
}

export const regradeAdvice = (run: string): string =>
	`Run ${run} was scored by trialgrid 0.1.0, whose tasks match none of today's. ` +
	`To score it anew: trialgrid regrade ${run}`;
