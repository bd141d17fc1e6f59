import {looksOf, nextLook, zOfCell} from '../../core/race/looks.js';
import {savingsOf} from '../../core/race/savings.js';
import {racingCells} from '../../core/race/standings.js';
import type {RunState} from '../../core/results/state.js';

export function raceJson(state: RunState) {
	const {plan, race, cells} = state;
	if (!race) {
		return null;
	}

	const idOf = (cell: number): string => plan.cells[cell]!.id;
	const looks = looksOf(plan);
	const dropped = cells.flatMap(({finish}) => (finish?.drop ? [{...finish, ...finish.drop}] : []));
	const left = racingCells(state);
	return {
		measure: plan.measures[0]!.name,
		seed: plan.race!.seed,
		winner: race.winner === undefined ? null : idOf(race.winner),
		left: left.map(cell => idOf(cell)),
		z: zOfCell(state, left[0]!),
		looks: looks.filter(({trials}) => trials <= race.lookedUpTo),
		nextLook: nextLook(state) ?? null,
		dropped: dropped
			.toSorted((a, b) => a.trials - b.trials)
			.map(({cell, to, at, trials, z, lead, interval}) => ({
				cell: idOf(cell),
				to: idOf(to),
				at: new Date(at).toISOString(),
				look: looks.findIndex(look => look.trials === trials) + 1,
				trials,
				z,
				lead,
				interval,
			})),
		saved: savingsOf(state),
	};
}
