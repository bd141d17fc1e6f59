import type {Conditions, EventOf, RunEvent} from '../events.js';
import {slotOf} from '../plan/trial-id.js';
import {recordLook} from '../race/standings.js';
import {withRewards} from './reward-measures.js';
import {spendingFlags} from './flags.js';
import {
	countReused,
	cutOffOpenCalls,
	recordLateCount,
	recordRaisedHold,
	recordReservation,
	recordSettlement,
	recordUnseenAgent,
} from './record-spend.js';
import {noSpend} from './spend.js';
import {known, peerKeys, slotIndex, trialAt, type RunState, type Trial, type Try} from './state.js';

/** How many of a cell's first tasks keep their wrong answers in memory. */
const sampledTasks = 100;

const mostRecent = 60;
// A large run has a great many trials that were tried once.
const noTries: Try[] = [];

/** The one way from events to results. The state is updated in place, so an event costs the same in any run. */
export function reduce(state: RunState | undefined, event: RunEvent): RunState {
	if (event.type === 'run-started') {
		if (state) {
			throw new Error('The run starts a second time.');
		}

		return startRun(event);
	}

	if (!state) {
		throw new Error('The journal does not begin with the start of a run.');
	}

	handle(state, event.type, event);
	state.lastEventAt = event.at;
	return state;
}

function handle<Type extends LaterEventType>(state: RunState, type: Type, event: EventOf<Type>): void {
	handlers[type](state, event);
}

/** Ends a run whose journal has no end, once its runner is known to be dead. */
export function markInterrupted(state: RunState, reason = 'its runner died'): void {
	if (state.status === 'running') {
		handlers['run-ended'](state, {type: 'run-ended', at: state.lastEventAt, status: 'interrupted', reason});
	}
}

function startRun({id, at, plan, conditions}: EventOf<'run-started'>): RunState {
	return {
		id,
		plan,
		conditions: [conditions],
		status: 'running',
		paused: false,
		suspended: false,
		stoppedByHand: false,
		budgetSpent: false,
		...(plan.race && {race: {lookedUpTo: 0, isOver: false}}),
		startedAt: at,
		resumedAt: at,
		earlierMs: 0,
		lastEventAt: at,
		cells: plan.cells.map(() => ({trials: [], spend: noSpend(), otherSpend: {}, models: new Set(), revision: 0})),
		running: new Map(),
		retrying: new Set(),
		recent: [],
		peaks: new Map(),
		openCalls: new Map(),
		cutOffCalls: new Map(),
		lastCall: 0,
		longestReplies: new Map(),
		endedTrials: 0,
		endedTrialsMs: 0,
		spend: noSpend(),
		reusedSpend: noSpend(),
	};
}

type LaterEventType = Exclude<RunEvent['type'], 'run-started'>;
type Handlers = {[Type in LaterEventType]: (state: RunState, event: EventOf<Type>) => void};

const handlers: Handlers = {
	'run-resumed'(state, {at, fingerprint, settings, conditions, tasks = state.plan.tasks}) {
		stopRunClock(state);
		state.plan = {...state.plan, fingerprint, settings, tasks};
		state.conditions.push(conditions);
		state.status = 'running';
		state.reason = undefined;
		state.stoppedByHand = false;
		state.budgetSpent = false;
		state.race &&= {...state.race, isOver: state.race.winner !== undefined};
		state.earlierMs += Math.max(0, state.lastEventAt - state.resumedAt);
		state.resumedAt = at;
		for (const cell of state.cells) {
			cell.stoppedBecause = undefined;
			cell.revision++;
		}
	},

	'trial-started'(state, {at, trial: id}) {
		const slot = known(slotOf(id, state.plan), `trial ${id}`);
		const previous = trialAt(state, slot);
		if (previous && previous.latest.status !== 'faulted') {
			throw new Error(`Trial ${id} starts again, though it is ${previous.latest.status}.`);
		}

		if (previous) {
			state.endedTrials--;
			state.endedTrialsMs -= previous.latest.durationMs;
			// The next try will reuse the same work, which was paid for once.
			countReused(state, previous, -1);
		}

		const latest: Try = {
			status: 'running',
			startedAt: at,
			durationMs: 0,
			waitedMs: 0,
			toolErrors: 0,
			observations: {},
			spend: noSpend(),
			fault: undefined,
		};
		const trial = {
			cell: slot.cell,
			task: slot.task,
			attempt: slot.attempt,
			id,
			latest,
			earlier: previous ? [...previous.earlier, previous.latest] : noTries,
		};
		state.cells[slot.cell]!.trials[slotIndex(state, slot)] = trial;
		state.cells[slot.cell]!.revision++;
		state.running.set(id, trial);
		state.retrying.delete(id);
	},

	'call-reserved': recordReservation,
	'call-settled': recordSettlement,
	'hold-raised': recordRaisedHold,
	'call-counted-late': recordLateCount,
	'agent-unseen': recordUnseenAgent,

	// Its time is all that it has to say.
	'still-running': () => undefined,

	'worker-joined'(state, {conditions: {sandbox, versions, addresses}}) {
		const before = state.conditions.pop()!;
		state.conditions.push({
			addresses,
			...before,
			versions: {...versions, ...before.versions},
			sandbox: combinedSandbox(before.sandbox, sandbox),
		});
	},

	'trial-ended'(state, event) {
		const {trial, fault, observations, durationMs, waitedMs, toolErrors, attachments} = event;
		const {stopReason, failureClass, whyUnscored, answer = '', expected} = event.notes ?? {};
		const running = known(state.running.get(trial), `running trial ${trial}`);
		// A reused try brings all of its flags with it.
		const spending =
			event.phases && !event.reused
				? spendingFlags(state, running, running.latest.spend.knownUsd, event.phases.agentMs)
				: [];
		if (event.reused) {
			running.latest.reused = event.reused;
			countReused(state, running, 1);
		}

		if (state.plan.harbor) {
			state.plan = withRewards(state.plan, observations);
		}

		const flags = [...(event.flags ?? []), ...spending.map(({flag}) => flag)];
		endTrial(state, running, {
			fault,
			observations,
			durationMs,
			waitedMs,
			toolErrors,
			...(event.phases && {phases: event.phases}),
			...(event.tests && {tests: event.tests}),
			...(flags.length > 0 && {flags}),
			...(attachments && {attachments}),
			...(stopReason && {stopReason}),
			...(failureClass && {failureClass}),
			...(whyUnscored && {whyUnscored}),
			...(expected !== undefined && running.task < sampledTasks && {miss: {answer, expected}}),
		});
	},

	'evidence-kept'(state, event) {
		const slot = slotOf(event.trial, state.plan);
		const {earlier, latest} = known(slot && trialAt(state, slot), `trial ${event.trial}`);
		(earlier[event.try - 1] ?? latest).evidence = event.evidence;
	},

	'command-received'(state, {command}) {
		state.stoppedByHand ||= command.type === 'stop';
		if (command.type === 'pause' || command.type === 'unpause') {
			state.paused = command.type === 'pause';
		}

		if (command.type === 'suspend') {
			state.suspended = command.isSuspended;
		}

		if (command.type === 'concurrency') {
			state.plan = {...state.plan, settings: {...state.plan.settings, concurrency: command.value}};
		}

		for (const id of command.type === 'retry' ? command.trials : []) {
			state.retrying.add(id);
			state.cells[known(slotOf(id, state.plan), `trial ${id}`).cell]!.revision++;
		}
	},

	'cell-stopped'(state, {cell, reason}) {
		known(state.cells[cell], `cell ${cell}`).stoppedBecause = reason;
	},

	'race-looked': recordLook,

	'budget-spent'(state) {
		state.budgetSpent = true;
	},

	'stop-rule-met'(state, {trial, rule}) {
		known(slotOf(trial, state.plan), `trial ${trial}`);
		state.stop = {rule, trial};
	},

	'run-ended'(state, {status, reason}) {
		stopRunClock(state);
		state.status = status;
		state.reason = reason;
		for (const cell of state.cells) {
			cell.revision++;
		}
	},
};

/** One worker without a sandbox makes the whole run count as unsandboxed. */
function combinedSandbox(before: Conditions['sandbox'], joined: Conditions['sandbox']): Conditions['sandbox'] {
	if (before === 'none' || joined === 'none') {
		return 'none';
	}

	return before === 'remote' || before === joined ? joined : 'mixed';
}

function endTrial(state: RunState, trial: Trial, ending: Partial<Try>): void {
	Object.assign(trial.latest, ending);
	trial.latest.status = ending.fault ? 'faulted' : 'completed';
	state.running.delete(trial.id);
	state.endedTrials++;
	state.endedTrialsMs += trial.latest.durationMs;
	state.cells[trial.cell]!.revision++;
	state.recent.unshift(trial);
	state.recent.length = Math.min(state.recent.length, mostRecent);
	if (ending.fault) {
		return;
	}

	const {knownUsd, input, output} = trial.latest.spend;
	for (const key of peerKeys(state.plan, trial)) {
		const {count = 0, workedMs = 0, usd = 0, tokens = 0} = state.peaks.get(key) ?? {};
		state.peaks.set(key, {
			count: count + 1,
			workedMs: Math.max(workedMs, trial.latest.durationMs - trial.latest.waitedMs),
			usd: Math.max(usd, knownUsd),
			tokens: Math.max(tokens, input + output),
		});
	}
}

function stopRunClock(state: RunState): void {
	cutOffRunning(state);
	state.paused = false;
	state.suspended = false;
	state.retrying.clear();
}

function cutOffRunning(state: RunState): void {
	cutOffOpenCalls(state);
	for (const trial of state.running.values()) {
		endTrial(state, trial, {
			fault: {kind: 'cancelled', cause: 'harness', message: 'Cut off when the runner died.'},
			durationMs: Math.max(0, state.lastEventAt - trial.latest.startedAt),
		});
	}
}
