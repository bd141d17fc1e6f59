import type {Cell, Task} from '../../core/plan/plan.js';
import type {EarlierTry} from '../../store/runs/earlier-tries.js';
import {fitOf, type Fit, type Today} from './fit.js';

/** The earlier tries that may stand for one trial, in the order to try them. With none, `misfit` says why. */
export type Candidates = {fits: Fit[]; misfit?: string};

type Place = {cell: Cell; task: Task; attempt: number};

const keyOf = (cell: string, task: string, attempt: number): string => `${cell} ${attempt} ${task}`;

/**
The earlier tries that a run may draw on. A try stands only for the attempt with its own number, so no run has one try
twice. Which of several stands depends on the order of their runs, and never on a score.
*/
export class Archive {
	readonly all: EarlierTry[] = [];
	readonly #tries = new Map<string, EarlierTry[]>();

	constructor(readonly today: Today) {}

	/** Tries that were added earlier come first. */
	add(tries: EarlierTry[]): void {
		for (const earlier of tries) {
			this.all.push(earlier);
			for (const key of this.#keysOf(earlier)) {
				const known = this.#tries.get(key);
				if (known) {
					known.push(earlier);
				} else {
					// Most keys have one try, and a push to an empty list would make room for 17.
					this.#tries.set(key, [earlier]);
				}
			}
		}
	}

	candidatesFor({cell, task, attempt}: Place): Candidates {
		const tries = new Set(this.#keysOf({cell, task, attempt}).flatMap(key => this.#tries.get(key) ?? []));
		// A trial that a regrade left unscored holds nothing, and must not hide why the one before it does not fit.
		const verdicts = [...tries]
			.filter(({result}) => result.fault?.kind !== 'unfit')
			.map(earlier => fitOf(earlier, task, cell, this.today));
		// Of the copies of one paid try, one that was graded as it would be today needs no judge.
		const byPayer = new Map<string, Fit>();
		for (const fit of verdicts.filter(verdict => typeof verdict !== 'string')) {
			const payer = fit.earlier.result.reused?.from ?? fit.earlier.run;
			const known = byPayer.get(payer);
			if (!known || (known.way === 'replay' && fit.way !== 'replay' && this.today.plan.replay?.kind !== 'regrade')) {
				byPayer.set(payer, fit);
			}
		}

		return {fits: [...byPayer.values()], misfit: verdicts.find(verdict => typeof verdict === 'string')};
	}

	/** The surest comes first. A cell that has changed is found by its name, only so as to say that it has. */
	#keysOf({cell, task, attempt}: Place): string[] {
		const byName = [cell.hash, `named ${cell.id}`].map(name => keyOf(name, `named ${task.id}`, attempt));
		const given = this.today.rules.findsByGivenHash ? task.givenHash : undefined;
		return given === undefined ? byName : [keyOf(cell.hash, given, attempt), ...byName];
	}
}
