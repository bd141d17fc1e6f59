import {runsIn} from '../journal/find-run.js';
import {runsDirectory} from '../journal/layout.js';
import type {Plan} from '../plan/plan.js';
import {costOf} from '../results/spend.js';
import {trialsOf, type RunState} from '../results/state.js';
import {mean, sum, z as twoSided} from '../results/statistics.js';
import {openBeginning, openRun} from '../stored/open-run.js';
import {formatClock, formatPercent, formatUsd} from '../support/format.js';

// The normal's 80th percentile: a real difference of the detectable size is found four times in five.
const power = 0.841_621;

/** For a rate near one half, where it is hardest to tell: if attempts at a task are independent, and if they only repeat each other. */
export function detectableDifference(tasks: number, attempts: number): [best: number, worst: number] {
	const at = (size: number): number => Math.min(1, (twoSided + power) * Math.sqrt(2 * 0.25 / size));
	return [at(tasks * attempts), at(tasks === 1 ? attempts : tasks)];
}

export function powerText({tasks, settings: {trials}}: Plan): string {
	const [best, worst] = detectableDifference(tasks.length, trials).map(share => formatPercent(share));
	const size = best === worst ? `${best} points` : `${best} points if attempts at a task are independent, and ${worst} if they repeat each other`;
	// The rule of three.
	const unseen = 1 - (0.05 ** (1 / (tasks.length * trials)));
	return `Between two cells with pass rates near 50%, this sample detects a difference of about ${size} (80% power, 95% interval). `
		+ `A failure that strikes under ${formatPercent(unseen)}% of trials may well not show at all.`;
}

/** From the latest pilot that ended a trial in every cell. */
export function costForecast(plan: Plan, root: string): string {
	for (const directory of runsIn(runsDirectory(root)).toReversed()) {
		const pilot = pilotIn(directory);
		const cells = pilot && plan.cells.map(({id}) => meansOf(pilot, pilot.plan.cells.findIndex(cell => cell.id === id)));
		if (cells?.every(Boolean)) {
			const trials = plan.tasks.length * plan.settings.trials;
			const usd = cells.some(cell => cell!.usd === null) ? null : sum(cells.map(cell => cell!.usd! * trials));
			const time = formatClock(999 + (sum(cells.map(cell => cell!.milliseconds * trials)) / Math.min(plan.settings.concurrency, trials * cells.length)));
			const {totalUsd = Number.POSITIVE_INFINITY} = plan.settings.budget;
			return `Pilot ${pilot!.id} suggests ${usd === null ? 'an unknown cost' : `about ${formatUsd(usd)}`}, and about ${time} with ${plan.settings.concurrency} at once.`
				+ (usd !== null && usd > totalUsd ? ` That is more than the budget of ${formatUsd(totalUsd)}: the run would stop short, and could not accept.` : '');
		}
	}

	return 'No pilot here has run every cell, so there is no estimate of the cost.';
}

function pilotIn(directory: string): RunState | undefined {
	try {
		return openBeginning(directory).plan.study?.phase === 'pilot' ? openRun(directory) : undefined;
	} catch {
		return undefined;
	}
}

/** Of the trials that were not cut short from outside, with their judges. */
function meansOf(state: RunState, cell: number): {usd: number | null; milliseconds: number} | undefined {
	const tries = (cell === -1 ? [] : trialsOf(state, cell)).map(({latest}) => latest).filter(({status, fault}) => status === 'completed' || fault?.cause === 'subject');
	const costs = tries.flatMap(({spend, asides}) => [spend, ...Object.values(asides ?? {})]).map(spend => costOf(spend));
	return tries.length === 0 ? undefined : {usd: costs.includes(null) ? null : sum(costs as number[]) / tries.length, milliseconds: mean(tries.map(({durationMs}) => durationMs))};
}
