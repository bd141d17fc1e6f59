import type {Plan} from '../../core/plan/plan.js';
import {trialsInCell} from '../../core/plan/trial-id.js';
import {looksOf} from '../../core/race/looks.js';
import {savingsOf} from '../../core/race/savings.js';
import {racingCells} from '../../core/race/standings.js';
import type {Finish, RunState} from '../../core/results/state.js';
import {formatCount, plural} from '../../support/format.js';
import {safeLine} from '../../support/safe-text.js';
import {differenceText} from './comparison-report.js';
import {roughUsd} from './forecast-text.js';
import {strong, toned, warning, type Text} from './text.js';

export const cellName = ({plan}: RunState, cell: number): string => safeLine(plan.cells[cell]!.id);

/** What decides a race, and when. */
export function rulesText(plan: Plan): string {
	const score = plan.measures[0]!;
	const looks = looksOf(plan);
	const which = plan.measures.length > 1 ? ', the first measure' : '';
	const direction = score.objective === 'minimize' ? ' (lower is better)' : '';
	return (
		`by ${safeLine(score.name)}${which}${direction}, with ${plural(looks.length, 'look')}; ` +
		`the first is after ${plural(looks[0]!.trials, 'trial')} of each cell`
	);
}

export function lookText(plan: Plan, trials: number): string {
	const looks = looksOf(plan);
	return `${looks.findIndex(look => look.trials === trials) + 1} of ${looks.length}`;
}

/** How far the cell that beat a dropped one was ahead. */
export function leadText({plan}: RunState, {drop, z}: Finish): Text {
	return differenceText(plan.measures[0]!, {mean: drop!.lead, interval: drop!.interval, z});
}

export function dropText(state: RunState, cell: number): Text {
	const finish = state.cells[cell]!.finish!;
	const when = `at look ${lookText(state.plan, finish.trials)}, after ${plural(finish.trials, 'trial')}`;
	const rival = cellName(state, finish.drop!.to);
	return [warning(`${cellName(state, cell)} is dropped`), ` ${when}: ${rival} leads by `, leadText(state, finish), '.'];
}

/** Who won, or why nobody has. */
export function resultText(state: RunState): Text {
	const {winner, lookedUpTo} = state.race!;
	if (winner !== undefined) {
		return strong(toned('good', `${cellName(state, winner)} won`));
	}

	const left = `${racingCells(state).length} of ${state.cells.length} cells are left`;
	return [warning(lookedUpTo === trialsInCell(state.plan) ? 'no clear winner' : 'not decided'), `; ${left}`];
}

/** Such as "2,400 trials, about $31". It is empty where nothing was saved. */
export function savedText(state: RunState): string {
	const {trials, usd} = savingsOf(state);
	if (trials === 0) {
		return '';
	}

	const whole = formatCount(trialsInCell(state.plan) * state.cells.length);
	return `${formatCount(trials)} of ${whole} trials${usd ? `, about ${roughUsd(usd)}` : ''}`;
}
