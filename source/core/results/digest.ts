import * as z from 'zod';
import {hashOfText} from '../plan/hash.js';
import {measureSchema} from '../plan/plan.js';
import {choosesTasks} from '../plan/settings.js';
import {reusedSpendOf} from '../replay/reused.js';
import {sum} from '../../support/numbers.js';
import {scoredCount, summarizeCell} from './cell-summary.js';
import {summarizeMeasure, valuesByTask, type MeasureSummary, type TaskValues} from './measure-summary.js';
import {addSpend, costOf, roundUsd} from './spend.js';
import {isOfFirstRelease, trialsOf, type RunState} from './state.js';
import {taskScores} from './task-scores.js';
import {decisionOf} from './verdict/decision.js';

const verdict = z.enum(['accept', 'reject', 'inconclusive']).nullable();
const interval = z.tuple([z.number(), z.number()]).nullable();

/** What a run was to do, which its first event says. */
export const headingSchema = z.object({
	startedAt: z.number(),
	bench: z.string(),
	version: z.string(),
	tasks: z.number(),
	/** A hash of the tasks' contents. */
	tasksHash: z.string(),
	/** A hash of the tasks' names, set where the command line chose some of them. */
	choiceHash: z.string().nullable(),
	/** For a study, this is "pilot" or the freeze that the run was under. */
	phase: z.string().nullable(),
	/** Set where it had only the tasks that failed in this other run. */
	failedIn: z.string().nullable(),
	/** Set where the tasks are Harbor's: how many more were refused. */
	refusedTasks: z.number().optional(),
});

/** How it went, in the few figures that history shows. */
export const digestSchema = z.object({
	status: z.enum(['running', 'finished', 'stopped', 'interrupted']),
	isPaused: z.boolean(),
	isOfFirstRelease: z.literal(true).optional(),
	decision: verdict,
	measure: measureSchema.nullable(),
	cells: z.array(
		z.object({
			id: z.string(),
			hash: z.string(),
			decision: verdict,
			expected: z.number(),
			/** Set where a race ended the cell before its last trial. Such a score is in no trend. */
			stoppedEarly: z.enum(['won', 'dropped']).optional(),
			scored: z.number(),
			unscored: z.number(),
			score: z.number().nullable(),
			interval,
			bounds: interval,
			shares: z.record(z.string(), z.number()).nullable(),
			pass: z.number().nullable(),
			fail: z.number().nullable(),
			turns: z.number(),
			costUsd: z.number().nullable(),
			knownUsd: z.number(),
			/** The runs in which its trials were really made. */
			paidBy: z.array(z.string()),
			/** Set where trials were reused: how many, and what earlier runs paid for them. That is not in the cost. */
			reused: z.object({trials: z.number(), usd: z.number()}).optional(),
		}),
	),
});

export type Heading = z.infer<typeof headingSchema>;
export type Digest = z.infer<typeof digestSchema>;
export type CellDigest = Digest['cells'][number];

export const hashOfSet = (items: string[]): string => hashOfText(JSON.stringify(items.toSorted())).slice(0, 12);

function phaseOf(study: RunState['plan']['study']): string | null {
	if (!study) {
		return null;
	}

	return study.phase === 'pilot' ? 'pilot' : `freeze ${study.freeze?.slice(0, 8)}`;
}

export function headingOf({startedAt, plan: {bench, tasks, study, failedIn, harbor}, conditions}: RunState): Heading {
	const {overrides} = conditions[0]!;
	return {
		startedAt,
		bench: bench.name,
		version: bench.version,
		tasks: tasks.length,
		tasksHash: hashOfSet(tasks.map(({hash}) => hash)),
		phase: phaseOf(study),
		failedIn: failedIn ?? null,
		choiceHash: choosesTasks(overrides) && !failedIn ? hashOfSet(tasks.map(({id}) => id)) : null,
		...(harbor && {refusedTasks: harbor.refused.length}),
	};
}

function earlyStopOf(state: RunState, cell: number): Pick<CellDigest, 'stoppedEarly'> {
	const {notNeeded} = summarizeCell(state, cell).coverage;
	const stoppedEarly = state.race?.winner === cell ? 'won' : 'dropped';
	return notNeeded ? {stoppedEarly} : {};
}

function figuresOf(summary: MeasureSummary | undefined): Pick<CellDigest, 'score' | 'interval' | 'bounds' | 'shares'> {
	const {mean = null, bounds = null, shares = null} = summary ?? {};
	return {score: mean, interval: summary?.interval ?? null, bounds, shares};
}

/** The cost is what this run paid, so that no sum over runs counts a reused trial twice. */
function moneyOf(state: RunState, cell: number, payers: string[]) {
	const {spend} = state.cells[cell]!;
	const reusedSpend = reusedSpendOf(state, cell);
	const paid = addSpend({...spend}, reusedSpend, -1);
	const reused = state.plan.replay ? trialsOf(state, cell).filter(({latest}) => latest.reused).length : 0;
	return {
		turns: spend.calls,
		costUsd: costOf(paid),
		knownUsd: roundUsd(paid.knownUsd),
		paidBy: [...new Set(payers)],
		...(reused > 0 && {reused: {trials: reused, usd: roundUsd(reusedSpend.knownUsd)}}),
	};
}

/** With `only`, the scores are those of the tasks that have these hashes. */
export function digestOf(state: RunState, only?: Set<string>): Digest {
	const [measure] = state.plan.measures;
	const counts = (task: number): boolean => only?.has(state.plan.tasks[task]!.hash) ?? true;
	const counted = <Value>(byTask: Value[]): Value[] => byTask.filter((_, task) => counts(task));
	return {
		status: state.status,
		isPaused: state.paused || state.suspended,
		...(isOfFirstRelease(state) && {isOfFirstRelease: true}),
		decision: decisionOf(state)?.verdict ?? null,
		// Parsed, so that its keys lie as they would if it had come from the cache.
		measure: measure ? measureSchema.parse(measure) : null,
		cells: state.plan.cells.map(({id, hash}, cell) => {
			const {scored, ...scores} = scoresOf(state, cell, only && counted);
			const payers = trialsOf(state, cell)
				.filter(({task}) => counts(task))
				.map(({latest}) => latest.reused?.from ?? state.id);
			const passed = measure ? counted(taskScores(state, cell, measure)).map(task => task.passed) : [null];
			const pass = passed.every(count => count !== null) ? sum(passed) : null;
			return {
				id,
				hash,
				decision: decisionOf(state)?.cells.find(judged => judged.cell === cell)?.verdict ?? null,
				expected: summarizeCell(state, cell).coverage.expected,
				...earlyStopOf(state, cell),
				scored,
				...scores,
				pass,
				fail: pass === null ? null : scored - pass,
				...moneyOf(state, cell, payers),
			};
		}),
	};
}

/** `counted` picks some of the tasks. */
function scoresOf(
	state: RunState,
	cell: number,
	counted?: (byTask: TaskValues[]) => TaskValues[],
): Pick<CellDigest, 'scored' | 'unscored' | 'score' | 'interval' | 'bounds' | 'shares'> {
	const [measure] = state.plan.measures;
	const {coverage, measures} = summarizeCell(state, cell);
	const part = measure && counted && summarizeMeasure(measure, counted(valuesByTask(state, cell, measure)));
	const summary = part ?? (measure && measures[measure.name]);
	const scored = part?.n ?? scoredCount(state, cell);
	return {
		scored,
		unscored: part?.missing ?? (state.status === 'running' ? coverage.executed : coverage.expected) - scored,
		...figuresOf(summary),
	};
}
