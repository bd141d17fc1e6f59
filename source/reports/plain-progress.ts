import {slotOf, trialCount} from '../plan/trial-id.js';
import type {Doing, RunFeed} from '../results/feed.js';
import {elapsedMs, ranUnsandboxed, trialAt} from '../results/state.js';
import {formatClock, formatDuration} from '../support/format.js';
import {safeLine} from '../support/safe-text.js';
import {activityText} from './activity-text.js';
import {sizeText} from './plan-text.js';
import {
	costText, glyphOf, outcomeText, trialName,
} from './wording.js';

// Past this many lines of a kind, a log is better served by a count now and then.
const mostLinesOfKind = 200;
const heartbeatMs = 15_000;

/** Prints a run's progress as lines that never change. Returns the way to stop. */
export function printProgress(feed: RunFeed, print: (line: string) => void): () => void {
	const {state} = feed;
	const {plan} = state;
	const total = trialCount(plan);
	const printed = {score: total > mostLinesOfKind ? mostLinesOfKind : 0, fault: 0, wait: 0};
	const announced = new WeakSet<Doing>();
	const position = (): string => `[${String(state.endedTrials).padStart(String(total).length)}/${total}]`;

	const heartbeat = setInterval(() => {
		const now = Date.now();
		const [oldest] = state.running.values();
		const activity = oldest && feed.activity.get(oldest.id);
		const longest = activity ? `; longest ${trialName(plan, oldest)}: ${activityText(activity, now)}` : '';
		print(`${position()} ${formatClock(elapsedMs(state, now))} in, ${costText(state.spend)} spent, ${state.running.size} running${longest}`);
	}, heartbeatMs).unref();

	function printSome(kind: keyof typeof printed, line: () => string): void {
		if (printed[kind]++ < mostLinesOfKind) {
			print(line());
			heartbeat.refresh();
		}
	}

	print(`${safeLine(`${plan.bench.name} ${plan.bench.version}`)}: ${sizeText(plan)}, ${ranUnsandboxed(state) ? 'no sandbox' : `sandbox ${state.conditions.at(-1)!.sandbox}`}`);
	const unsubscribe = feed.subscribe(event => {
		if (event?.type === 'trial-ended') {
			const trial = trialAt(state, slotOf(event.trial, plan)!)!;
			const {latest} = trial;
			const [glyph, colour] = glyphOf(latest, plan.measures[0]);
			printSome(latest.fault ? 'fault' : 'score', () => [
				`${position()} ${colour(glyph)} ${trialName(plan, trial)}`,
				formatDuration(latest.durationMs),
				costText(latest.spend),
				outcomeText(latest).slice(0, 400),
			].join('  '));
		} else if (event?.type === 'cell-stopped') {
			print(`${position()} ${safeLine(plan.cells[event.cell]!.id)} is stopped: every trial of it would fail the same way.`);
		}

		for (const [id, activity] of event ? [] : feed.activity) {
			if (activity.doing.kind === 'retry' && !announced.has(activity.doing)) {
				announced.add(activity.doing);
				printSome('wait', () => `${position()} … ${trialName(plan, slotOf(id, plan)!)}  ${activityText(activity, Date.now())}`);
			}
		}
	});

	return () => {
		clearInterval(heartbeat);
		unsubscribe();
	};
}
