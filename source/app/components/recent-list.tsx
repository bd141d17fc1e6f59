import type {ReactElement} from 'react';
import {cut, fit} from '../../reports/fit.js';
import {paint} from '../../reports/paint.js';
import {
	costText, glyphOf, outcomeText, trialName,
} from '../../reports/wording.js';
import {formatClock, formatTokens} from '../../support/format.js';
import type {AppState} from '../store.js';
import {rule} from './drawing.js';
import {Lines} from './lines.js';
import {nameWidthFor} from './running-list.js';

type Props = {readonly app: AppState; readonly width: number; readonly rows: number};

export function RecentList({app: {feed: {state: {plan}}, recent}, width, rows}: Props): ReactElement {
	const nameWidth = nameWidthFor(width);
	const lines = recent.slice(0, rows).map(trial => {
		const {latest} = trial;
		const [glyph, colour] = glyphOf(latest, plan.measures[0]);
		const physics = fit(formatClock(latest.durationMs), 6, 'right') + fit(formatTokens(latest.spend.input + latest.spend.output), 7, 'right') + fit(costText(latest.spend), 9, 'right');
		const outcome = (latest.fault ? paint.warning : paint.faint)(outcomeText(latest).slice(0, width));
		return `${colour(glyph)} ${fit(cut(trialName(plan, trial), nameWidth, 'middle'), nameWidth)}${paint.faint(physics)}  ${outcome}`;
	});
	return <Lines lines={[rule(paint.strong('just ended'), width), ...lines]} width={width} height={rows + 1}/>;
}
