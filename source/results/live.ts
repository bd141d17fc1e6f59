import {trialCount} from '../plan/trial-id.js';
import type {Activity, RunFeed} from './feed.js';
import type {RunState, Trial} from './state.js';

const loopingAfter = 4;
const silentAfterMs = 120_000;
const nearBudgetShare = 0.8;

/** The estimates for every reply that is still streaming, in one cell or in all. */
export function pendingSpend({state, activity}: RunFeed, cell?: number): Activity['pending'] {
	const total = {input: 0, output: 0, usd: 0};
	for (const trial of state.running.values()) {
		const pending = cell === undefined || trial.cell === cell ? activity.get(trial.id)?.pending : undefined;
		total.input += pending?.input ?? 0;
		total.output += pending?.output ?? 0;
		total.usd += pending?.usd ?? 0;
	}

	return total;
}

/** From the mean time of the trials that have ended, once there is one. */
export function remainingMs(state: RunState, now: number): number | undefined {
	if (state.endedTrials === 0 || state.status !== 'running') {
		return;
	}

	const meanMs = state.endedTrialsMs / state.endedTrials;
	const perCell = trialCount(state.plan) / state.cells.length;
	const neverToStart = state.cells.filter(cell => cell.stoppedBecause !== undefined).reduce((total, cell) => total + perCell - cell.trials.length, 0);
	const waiting = state.budgetSpent ? 0 : Math.max(0, trialCount(state.plan) - state.endedTrials - state.running.size - neverToStart);
	// A trial that is past the mean is not about to end just because of that.
	const left = [...state.running.values()].map(({latest}) => Math.max(meanMs / 4, meanMs - (now - latest.startedAt)));
	return Math.max(0, ...left, ((waiting * meanMs) + left.reduce((total, ms) => total + ms, 0)) / state.plan.settings.concurrency);
}

/** Why a running trial looks like a runaway, if it does. */
export function flagOf({state, activity}: RunFeed, trial: Trial, now: number): string | undefined {
	const {repeated, heardAt = now, doing, pending} = activity.get(trial.id) ?? {};
	if (doing?.flag) {
		return doing.flag;
	}

	if (repeated && repeated.times >= loopingAfter) {
		return `looping ×${repeated.times}: ${repeated.text}`;
	}

	if (now - heardAt > silentAfterMs && doing?.kind !== 'budget' && doing?.kind !== 'retry') {
		return `silent for ${Math.floor((now - heardAt) / 60_000)} min: ${doing?.text}`;
	}

	const {perTrialUsd = Number.POSITIVE_INFINITY} = state.plan.settings.budget;
	return trial.latest.spend.knownUsd + (pending?.usd ?? 0) > perTrialUsd * nearBudgetShare ? 'near its budget' : undefined;
}
