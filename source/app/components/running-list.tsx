import type {ReactElement} from 'react';
import {trialId, type Slot} from '../../plan/trial-id.js';
import {activityText} from '../../reports/activity-text.js';
import {bar} from '../../reports/bars.js';
import {cut, fit} from '../../reports/fit.js';
import {paint} from '../../reports/paint.js';
import {costText, trialName} from '../../reports/wording.js';
import {flagOf} from '../../results/live.js';
import type {Trial} from '../../results/state.js';
import {clamp} from '../../results/statistics.js';
import {formatClock, formatTokens} from '../../support/format.js';
import {safeLine} from '../../support/safe-text.js';
import {runningTrials} from '../cursor.js';
import type {AppState} from '../store.js';
import {rule} from './drawing.js';
import {Lines} from './lines.js';

type Props = {readonly app: AppState; readonly cursor: Slot; readonly width: number; readonly rows: number};

export const nameWidthFor = (width: number): number => clamp(Math.floor(width * 0.3), 16, 48);

export function RunningList({app, cursor, width, rows}: Props): ReactElement {
	const {feed, now} = app;
	const {perTrialUsd} = feed.state.plan.settings.budget;
	const running = runningTrials(app);
	const selected = running.findIndex(({id}) => id === trialId(cursor));
	const first = Math.max(0, selected - rows + 1);
	const nameWidth = nameWidthFor(width);
	const barWidth = perTrialUsd === undefined ? 0 : clamp(Math.floor(width / 11), 4, 14);
	const moneyWidth = barWidth + 8;
	const row = (name: string, time: string, tokens: string, money: string): string =>
		`${fit(name, nameWidth + 2)}${fit(time, 6, 'right')}${fit(tokens, 7, 'right')} ${fit(money, moneyWidth, 'right')}  `;

	function trialRow(trial: Trial, isSelected: boolean): string {
		const {spend, startedAt} = trial.latest;
		const activity = feed.activity.get(trial.id);
		const pending = activity?.pending ?? {input: 0, output: 0, usd: 0};
		const share = (spend.knownUsd + pending.usd) / perTrialUsd!;
		const flag = flagOf(feed, trial, now);
		const name = cut(trialName(feed.state.plan, trial), nameWidth, 'middle');
		const isWaiting = activity?.doing.kind === 'retry' || activity?.doing.kind === 'budget';
		const doing = (isWaiting ? paint.warning : paint.plain)(activity ? activityText(activity, now) : '');
		return row(
			isSelected ? paint.strong(`▸ ${name}`) : `  ${name}`,
			formatClock(now - startedAt),
			formatTokens(spend.input + spend.output + pending.input + pending.output),
			(barWidth > 0 ? bar(share, barWidth, share > 0.8 ? paint.bad : paint.money) : '') + fit(costText(spend, pending.usd), 8, 'right'),
		) + (flag && !isWaiting ? paint.bad(safeLine(flag)) : doing);
	}

	const hidden = running.length - Math.min(rows, running.length);
	const title = rule(`${paint.strong('running')} ${running.length}${hidden > 0 ? paint.faint(` (${hidden} hidden)`) : ''}`, nameWidth + 2);
	const lines = [
		title + paint.faint(`${row('', 'time', 'tokens', barWidth > 0 ? fit('budget', moneyWidth) : 'cost').slice(nameWidth + 2)}now`),
		...running.slice(first, first + rows).map((trial, index) => trialRow(trial, first + index === selected)),
		...(running.length === 0 && feed.state.paused ? [paint.faint('  Paused. Press p to go on.')] : []),
	];
	return <Lines lines={lines} width={width} height={rows + 1}/>;
}
