// The reducer's bookkeeping: what each model call does to the sums of its try, its cell and the run.
import type {EventOf} from '../events.js';
import {heldUsd, signOfLifeMs} from './holds.js';
import {addCountedLate, addSettled, addSpend, noSpend, type Settled, type Spend} from './spend.js';
import {known, type OpenCall, type RunState, type Trial} from './state.js';

export function recordReservation(state: RunState, event: EventOf<'call-reserved'>): void {
	const trial = known(state.running.get(event.trial), `running trial ${event.trial}`);
	state.openCalls.set(event.call, {...event, trial});
	state.lastCall = event.call;
	if (event.role === 'subject') {
		state.cells[trial.cell]!.models.add(event.model);
	}
}

export function recordSettlement(state: RunState, settled: Settled & {call: number}): void {
	const {call} = settled;
	const open = known(state.openCalls.get(call), `open call ${call}`);
	state.openCalls.delete(call);
	if (settled.outcome === 'cut-off') {
		state.cutOffCalls.set(call, {...open, knownUsd: settled.costUsd ?? 0, heldUsd: settled.unsettledUsd});
	}

	if (settled.estimate) {
		open.trial.latest.estimates ??= new Map();
		open.trial.latest.estimates.set(call, settled.estimate);
	}

	state.longestReplies.set(open.model, Math.max(state.longestReplies.get(open.model) ?? 0, settled.tokens.output));
	for (const spend of spendsOf(state, open)) {
		addSettled(spend, settled);
	}
}

export function recordRaisedHold(state: RunState, {call, usd}: EventOf<'hold-raised'>): void {
	const cutOff = known(state.cutOffCalls.get(call), `cut-off call ${call}`);
	cutOff.heldUsd += usd;
	for (const spend of spendsOf(state, cutOff)) {
		spend.unsettledUsd += usd;
	}
}

export function recordLateCount(state: RunState, event: EventOf<'call-counted-late'>): void {
	const call = known(state.cutOffCalls.get(event.call), `cut-off call ${event.call}`);
	state.cutOffCalls.delete(event.call);
	call.trial.latest.estimates?.delete(event.call);
	state.cells[call.trial.cell]!.revision++;
	for (const spend of spendsOf(state, call)) {
		addCountedLate(spend, event);
	}
}

export function recordUnseenAgent(state: RunState, {trial: id}: EventOf<'agent-unseen'>): void {
	const {cell, latest} = known(state.running.get(id), `running trial ${id}`);
	for (const spend of [latest.spend, state.cells[cell]!.spend, state.spend]) {
		spend.unseenAgents++;
	}
}

/** Adds what an earlier run paid for the trial's latest try. With -1, it takes the same away. */
export function countReused(state: RunState, trial: Trial, sign: 1 | -1): void {
	for (const role of ['subject', 'judge', 'user', 'memory'] as const) {
		const paid = trial.latest.reused?.spend[role];
		for (const spend of paid ? spendsOf(state, {trial, role}, state.reusedSpend) : []) {
			addSpend(spend, paid!, sign);
		}
	}
}

/** Settles the calls that a dead runner left open. */
export function cutOffOpenCalls(state: RunState): void {
	for (const [call, open] of state.openCalls) {
		recordSettlement(state, {
			call,
			outcome: 'cut-off',
			tokens: {input: 0, output: 0},
			costUsd: open.usd === null ? null : 0,
			unsettledUsd: heldAfterCrash(state, open),
			toolCalls: 0,
		});
	}
}

/** After a crash, a call that was sent may have been billed. Without its prices, its whole reservation is held. */
function heldAfterCrash(state: RunState, {at, model, usd, inputUsd, outputUsd}: OpenCall): number {
	if (usd === null || inputUsd === undefined || outputUsd === undefined) {
		return usd ?? 0;
	}

	const openMs = Math.max(0, state.lastEventAt - at) + signOfLifeMs;
	return heldUsd({usd, inputUsd, outputUsd}, {openMs, longestReply: state.longestReplies.get(model) ?? 0});
}

/** Every sum that a call counts toward. */
function spendsOf(state: RunState, {trial, role}: Pick<OpenCall, 'trial' | 'role'>, whole = state.spend): Spend[] {
	const cell = state.cells[trial.cell]!;
	if (role === 'subject') {
		return [whole, cell.spend, trial.latest.spend];
	}

	trial.latest.otherSpend ??= {};
	trial.latest.otherSpend[role] ??= noSpend();
	cell.otherSpend[role] ??= noSpend();
	return [whole, cell.otherSpend[role], trial.latest.otherSpend[role]];
}
