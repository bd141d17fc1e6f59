import type {ReactElement} from 'react';
import {trialId, type Slot} from '../../plan/trial-id.js';
import {activityText} from '../../reports/activity-text.js';
import {wrap} from '../../reports/fit.js';
import {paint} from '../../reports/paint.js';
import {physicsText} from '../../reports/trial/details.js';
import {glyphOf, outcomeText, trialName} from '../../reports/wording.js';
import {trialAt} from '../../results/state.js';
import {safeLine} from '../../support/safe-text.js';
import type {AppState} from '../app-state.js';
import {rule} from './drawing.js';
import {Lines} from './lines.js';

type Props = {readonly app: AppState; readonly cursor: Slot; readonly width: number; readonly rows: number};

/** The selected trial: how it ended, or the reply that it is writing. */
export function TrialDetail({app, cursor, width, rows}: Props): ReactElement {
	const title = rule(paint.strong(trialName(app.feed.state.plan, cursor)), width, trialId(cursor));
	return <Lines lines={[title, ...detailLines(app, cursor, width - 2, rows).map(line => `  ${line}`)]} width={width} height={rows + 1}/>;
}

function detailLines({feed: {state, activity}, now}: AppState, cursor: Slot, width: number, rows: number): string[] {
	const trial = trialAt(state, cursor);
	if (!trial) {
		return [paint.faint(state.status === 'running' && state.cells[cursor.cell]!.stoppedBecause === undefined ? 'Not started yet.' : 'Never started.')];
	}

	const {latest} = trial;
	const physics = rows === 1 ? [] : [paint.faint(physicsText(latest, now, activity.get(trial.id)) + (trial.earlier.length > 0 ? ` · try ${trial.earlier.length + 1}` : ''))];
	const room = rows - physics.length;
	if (latest.status !== 'running') {
		const [glyph, colour] = glyphOf(latest, state.plan.measures[0]);
		return [...physics, ...wrap(`${colour(glyph)} ${outcomeText(latest).slice(0, width * room)}`, width).slice(0, room)];
	}

	const live = activity.get(trial.id);
	return [...physics, ...(live?.streaming ? wrap(`${safeLine(live.streaming.slice(-width * room))}${paint.active('▍')}`, width).slice(-room) : [live ? activityText(live, now) : ''])];
}
