import type {ReactElement} from 'react';
import {trialCount} from '../../plan/trial-id.js';
import {bar} from '../../reports/bars.js';
import {cut, widthOf} from '../../reports/fit.js';
import {paint} from '../../reports/paint.js';
import {statusText} from '../../reports/summary.js';
import {costText} from '../../reports/wording.js';
import {pendingSpend, remainingMs} from '../../results/live.js';
import {elapsedMs, ranUnsandboxed} from '../../results/state.js';
import {formatClock, formatTokens, formatUsd} from '../../support/format.js';
import {safeLine} from '../../support/safe-text.js';
import type {AppState} from '../store.js';
import {spread} from './drawing.js';
import {Lines} from './lines.js';

export const headerRows = 3;

export function Header({app, width}: {readonly app: AppState; readonly width: number}): ReactElement {
	return <Lines lines={[titleLine(app, width), metersLine(app, width), warningLine(app)]} width={width}/>;
}

function titleLine(app: AppState, width: number): string {
	const {bench} = app.feed.state.plan;
	const tabs = (['live', 'results'] as const)
		.map((view, index) => {
			const label = `${index + 1} ${view === 'live' ? 'Live' : 'Results'}`;
			return view === app.view && !app.isHelpOpen ? paint.key(`[${label}]`) : paint.faint(` ${label} `);
		})
		.join('');
	const status = statusLine(app, width >= 76);
	const room = width - widthOf(status) - widthOf(tabs) - 4;
	const name = safeLine(`${bench.name} ${bench.version}`);
	const brand = room >= widthOf(name) + 11 ? `${paint.key('trialgrid')}  ` : '';
	return spread(`${brand}${paint.strong(cut(name, Math.max(8, room), 'middle'))}  ${status}`, tabs, width);
}

function statusLine({feed: {state}, now}: AppState, isRoomy: boolean): string {
	const clock = formatClock(elapsedMs(state, now));
	if (state.status !== 'running') {
		return state.status === 'finished' ? `${paint.good('finished')} in ${clock}` : `${paint.warning(isRoomy ? statusText(state) : state.status)} at ${clock}`;
	}

	const left = state.paused ? undefined : remainingMs(state, now);
	const estimate = left === undefined ? '' : `, ${isRoomy ? 'about ' : '~'}${formatClock(left + 999)} left`;
	return `${state.paused ? paint.warning('paused') : paint.active('running')} ${clock}${paint.faint(estimate)}`;
}

function metersLine({feed}: AppState, width: number): string {
	const {plan, spend, endedTrials, running} = feed.state;
	const {totalUsd} = plan.settings.budget;
	const total = trialCount(plan);
	const pending = pendingSpend(feed);
	const count = `${String(endedTrials).padStart(String(total).length)}/${total}`;
	const money = `${paint.strong(costText(spend, pending.usd))}${totalUsd === undefined ? '' : ` / ${formatUsd(totalUsd).replace(/\.00$/, '')}`}`;
	const tokens = `${formatTokens(spend.input + pending.input)} in  ${formatTokens(spend.output + pending.output)} out`;

	// The figures get a fixed allowance, so that the bars keep their length as the figures grow.
	const barWidth = Math.max(3, Math.min(30, Math.floor((width - count.length - (totalUsd === undefined ? 45 : 52)) / (totalUsd === undefined ? 1 : 2))));
	const spentShare = (spend.knownUsd + pending.usd) / totalUsd!;
	const spendBar = totalUsd === undefined ? '' : `${bar(spentShare, barWidth, spentShare > 0.9 ? paint.bad : paint.money, spend.unsettledUsd / totalUsd)} `;
	const meters = `${paint.faint('trials')} ${bar(endedTrials / total, barWidth, paint.active, running.size / total)} ${count}  ${paint.faint('spend')} ${spendBar}${money}`;
	return spread(meters, paint.faint(tokens), width);
}

function warningLine({feed: {state}, warnings}: AppState): string {
	const stopped = state.cells.flatMap(({stoppedBecause}, cell) => stoppedBecause === undefined ? [] : [`${state.plan.cells[cell]!.id} stopped: ${stoppedBecause}`]);
	const all = [...(ranUnsandboxed(state) ? ['no sandbox'] : []), ...(state.budgetSpent ? ['the budget is spent: no new trial starts'] : []), ...stopped, ...warnings];
	return all.length === 0 ? '' : paint.warning(`! ${safeLine(all.join('; '))}`);
}
