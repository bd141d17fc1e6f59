import {stringify} from 'csv-stringify/sync';
import {slotOf} from '../../../core/plan/trial-id.js';
import {roundUsd} from '../../../core/results/spend.js';
import {trialAt, type RunState} from '../../../core/results/state.js';
import {standingOf} from '../../../core/results/verdict/tally.js';
import {sum} from '../../../support/numbers.js';
import {safeLine} from '../../../support/safe-text.js';
import {resultJson, type ResultJson} from '../json.js';

type TrialJson = ResultJson['trials'][number];

const totalUsd = (costs: Array<number | null>): number | null =>
	costs.includes(null) ? null : roundUsd(sum(costs.map(cost => cost ?? 0)));

function standingColumns(state: RunState, id: string): {standing: string; failure_class?: string} {
	const {standing, failureClass} = standingOf(state, trialAt(state, slotOf(id, state.plan)!)?.latest);
	return {standing, failure_class: failureClass};
}

function turnColumns({phases, stopReason, flags, tests}: Pick<TrialJson, 'phases' | 'stopReason' | 'flags' | 'tests'>) {
	return {
		agent_ms: phases?.agentMs,
		stop_reason: stopReason,
		flags: flags?.join(' '),
		first_failed_test: tests?.failed[0] ?? tests?.missing[0],
	};
}

/** One row a trial. Each repeats its cell's count and bounds, so that no sheet made from it can lose them. */
export function resultCsv(state: RunState): string {
	const {run, cells, trials, measures} = resultJson(state);
	const cellsById = new Map(cells.map(cell => [cell.id, cell]));
	const rows = trials.map(
		({
			id,
			cell,
			task,
			attempt,
			status,
			fault,
			observations,
			physics,
			judge,
			user,
			memory,
			unsettledUsd,
			earlierTries,
			...rest
		}) => {
			const {coverage, measures: summaries, axes} = cellsById.get(cell)!;
			const score = measures[0] && summaries[measures[0].name];
			return {
				run: run.id,
				run_status: run.status,
				...(run.failedIn !== undefined && {failed_in: run.failedIn}),
				...(state.plan.harbor && {refused_tasks: state.plan.harbor.refused.length}),
				...(state.plan.study && {phase: state.plan.study.phase, ...standingColumns(state, id)}),
				trial: id,
				cell,
				...Object.fromEntries(Object.entries(axes).map(([axis, value]) => [`axis.${axis}`, value])),
				task,
				attempt,
				status,
				fault: fault?.kind,
				fault_cause: fault?.cause,
				fault_message: fault?.message,
				// What a trial observed before its fault is in no score, and must not be averaged in a sheet.
				...Object.fromEntries(
					measures.map(({name}) => [
						`measure.${name}`,
						status === 'completed' && Object.hasOwn(observations, name) ? observations[name] : undefined,
					]),
				),
				duration_ms: physics.durationMs,
				input_tokens: physics.tokens.input,
				output_tokens: physics.tokens.output,
				cost_usd: physics.costUsd,
				judge_cost_usd: judge ? judge.costUsd : 0,
				...(state.plan.dataset && {
					user_cost_usd: user ? user.costUsd : 0,
					memory_cost_usd: memory ? memory.costUsd : 0,
				}),
				tries: earlierTries.length + Number(trialAt(state, slotOf(id, state.plan)!) !== undefined),
				earlier_cost_usd: totalUsd(
					earlierTries.flatMap(earlier =>
						[earlier.physics, earlier.judge, earlier.user, earlier.memory].map(part => (part ? part.costUsd : 0)),
					),
				),
				unsettled_usd: totalUsd([unsettledUsd, ...earlierTries.map(earlier => earlier.unsettledUsd)]),
				engine_calls: physics.engineCalls,
				tool_calls: physics.toolCalls,
				errors: physics.errors,
				cell_score: score?.mean,
				cell_scored: score?.n ?? coverage.completed,
				cell_expected: coverage.expected,
				cell_bound_low: score?.bounds?.[0],
				cell_bound_high: score?.bounds?.[1],
				...turnColumns(rest),
			};
		},
	);
	const columns = Object.keys(rows[0]!);
	return stringify([columns, ...rows.map(row => Object.values(row))], {
		escape_formulas: true,
		cast: {string: safeLine, boolean: String},
	});
}
