import type {Plan} from '../plan/plan.js';
import {trialId, type Slot} from '../plan/trial-id.js';
import {flagOf} from '../results/live.js';
import type {Trial} from '../results/state.js';
import {clamp} from '../results/statistics.js';
import type {GridLayout} from './layout.js';
import type {AppState} from './store.js';

/** A trial's place along its cell's row. */
export const positionOf = (plan: Plan, {task, attempt}: Slot): number => (task * plan.settings.trials) + attempt - 1;

export function slotAt({settings: {trials}}: Plan, cell: number, position: number): Slot {
	return {cell, task: Math.floor(position / trials), attempt: (position % trials) + 1};
}

export const runningTrials = ({feed}: AppState): Trial[] => [...feed.state.running.values()];

export const flaggedTrials = (app: AppState): Trial[] => runningTrials(app).filter(trial => flagOf(app.feed, trial, app.now));

export function cursorOf(app: AppState): Slot {
	return app.chosen ?? flaggedTrials(app)[0] ?? runningTrials(app)[0] ?? app.recent[0] ?? {cell: 0, task: 0, attempt: 1};
}

export function moveSideways(app: AppState, step: number): Partial<AppState> {
	const {plan} = app.feed.state;
	const cursor = cursorOf(app);
	return {focus: 'grid', chosen: slotAt(plan, cursor.cell, clamp(positionOf(plan, cursor) + step, 0, (plan.tasks.length * plan.settings.trials) - 1))};
}

/** Line by line through the grid, and on from its last line into the list of running trials. */
export function moveVertically(app: AppState, {trialsPerLine, linesPerCell}: GridLayout, step: 1 | -1): Partial<AppState> {
	const {plan} = app.feed.state;
	const cursor = cursorOf(app);
	const running = runningTrials(app);
	if (app.focus === 'running' && running.length > 0) {
		const row = running.findIndex(({id}) => id === trialId(cursor));
		return row === 0 && step < 0 ? {focus: 'grid', chosen: cursor} : {chosen: running[row === -1 ? 0 : Math.min(row + step, running.length - 1)]};
	}

	const position = positionOf(plan, cursor);
	const last = (plan.tasks.length * plan.settings.trials) - 1;
	const line = Math.floor(position / trialsPerLine);
	const firstLine = line - (line % linesPerCell);
	const lastLine = Math.min(firstLine + linesPerCell - 1, Math.floor(last / trialsPerLine));
	const onLine = (cell: number, target: number): Partial<AppState> => ({
		focus: 'grid', chosen: slotAt(plan, cell, Math.min(last, (target * trialsPerLine) + (position % trialsPerLine))),
	});
	if (line + step >= firstLine && line + step <= lastLine) {
		return onLine(cursor.cell, line + step);
	}

	if (plan.cells[cursor.cell + step]) {
		return onLine(cursor.cell + step, step > 0 ? firstLine : lastLine);
	}

	return step > 0 && running.length > 0 ? {focus: 'running', chosen: running[0]} : {chosen: cursor};
}

/** The one after the chosen trial, going round. */
export function moveToNext(app: AppState, trials: Trial[], whenNone: string): Partial<AppState> {
	const current = app.chosen ? trials.findIndex(({id}) => id === trialId(app.chosen!)) : -1;
	return trials.length === 0 ? {notice: whenNone} : {focus: 'running', chosen: trials[(current + 1) % trials.length]};
}
