import type {FleetView} from '../../../core/results/feed.js';
import {ranUnsandboxed} from '../../../core/results/state.js';
import {safeLine} from '../../../support/safe-text.js';
import {refusalText, workerWarnings} from '../../reports/fleet-text.js';
import {paint} from '../../reports/paint.js';
import {stopText} from '../../reports/verdict/wording.js';
import {ownsLiveRun, pageOf, type AppState} from '../app-state.js';

export function fleetOf({feed}: Pick<AppState, 'feed'>): FleetView | undefined {
	return feed.state.status === 'running' ? feed.fleet : undefined;
}

/** Everything that is amiss with the run as a whole, or nothing. */
export function warningLine(app: AppState): string {
	const {
		feed,
		feed: {state},
		home,
		history,
	} = app;
	const stopped = state.cells.flatMap(({stoppedBecause}, cell) =>
		stoppedBecause === undefined ? [] : [`${state.plan.cells[cell]!.id} stopped: ${stoppedBecause.slice(0, 300)}`],
	);
	const fleet = fleetOf(app);
	const refusing = fleet?.workers.find(worker => worker.state === 'refusing');
	const all = [stopText(state) ?? ''];
	if (pageOf(app) === 'history' && history.skipped.length > 0) {
		const ids = history.skipped.slice(0, 8).map(({id}) => id);
		all.push(`skipped, unreadable: ${ids.join(', ')}`);
	}

	if (feed !== home && ownsLiveRun(app)) {
		all.push('your own run is still going: esc goes back');
	}

	if (ranUnsandboxed(state)) {
		all.push('no sandbox');
	}

	if (state.status === 'running' && feed.unreachable) {
		all.push(`read only. ${feed.unreachable}`);
	}

	if (state.budgetSpent) {
		all.push('the budget is spent: no new trial starts');
	}

	all.push(
		...stopped,
		refusing ? refusalText(refusing) : '',
		...(fleet ? workerWarnings(fleet).values() : []),
		...(feed === home ? app.warnings : []),
	);
	const text = all.filter(Boolean).join('; ').replaceAll('.; ', '. ');
	return text === '' ? '' : paint.warning(`! ${safeLine(text)}`);
}
