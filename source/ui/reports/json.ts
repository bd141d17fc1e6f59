import {journalFormat} from '../../store/journal/layout.js';
import type {TestOutcome, TestResults} from '../../core/events.js';
import {slotsInOrder, trialId, type Slot} from '../../core/plan/trial-id.js';
import {reusedSpendOf, wholeSpend} from '../../core/replay/reused.js';
import {categoriesOf} from '../../core/results/categories.js';
import {costPerTrial, runCoverage, summarizeCell} from '../../core/results/cell-summary.js';
import {checksOf} from '../../core/results/checks.js';
import {conductOf, medianAgentMs} from '../../core/results/conduct.js';
import {testGates} from '../../core/results/gates.js';
import {evenScores} from '../../core/results/reached.js';
import {costOf, noSpend, roundUsd, type Spend} from '../../core/results/spend.js';
import {elapsedMs, isNeeded, ranUnsandboxed, trialAt, type RunState, type Try} from '../../core/results/state.js';
import {testFailures} from '../../core/results/test-failures.js';
import {sum} from '../../support/numbers.js';
import {raceJson} from './race-json.js';
import {replayJson} from './replay-json.js';
import {hiddenFields, withoutTestOutput} from './verdict/hidden.js';
import {studyJson} from './verdict/json.js';
import {whyUnscored} from './wording.js';

export type ResultJson = ReturnType<typeof resultJson>;

/** What `result --json` prints. */
export function resultJson(state: RunState) {
	const {plan} = state;
	const checks = checksOf(state);
	return {
		format: journalFormat,
		run: {
			id: state.id,
			bench: plan.bench.name,
			version: plan.bench.version,
			fingerprint: plan.fingerprint,
			failedIn: plan.failedIn,
			status: state.status,
			reason: state.reason ?? null,
			startedAt: new Date(state.startedAt).toISOString(),
			durationMs: elapsedMs(state, Date.now()),
			sandbox: ranUnsandboxed(state) ? 'none' : state.conditions.at(-1)!.sandbox,
			versions: state.conditions.at(-1)!.versions,
			settings: plan.settings,
		},
		coverage: runCoverage(state),
		costUsd: costOf(wholeSpend(state)),
		reusedUsd: costOf(state.reusedSpend),
		unsettledUsd: roundUsd(state.spend.unsettledUsd),
		tokens: tokensOf(wholeSpend(state)),
		dataset: plan.dataset ?? null,
		harbor: plan.harbor,
		study: studyJson(state) ?? null,
		race: raceJson(state),
		replay: replayJson(state),
		measures: plan.measures,
		gates: testGates(state),
		failingTests: testFailures(state).map(({cells, ...test}) => ({
			...test,
			cells: cells.map((counts, cell) => ({id: plan.cells[cell]!.id, ...counts})),
		})),
		tasks: plan.tasks.map(({hashWithoutImage: _, ...task}, index) => ({...task, check: checks[index]})),
		cells: plan.cells.map(({id, hash, axes, engine}, index) => ({
			id,
			hash,
			axes,
			...summarizeCell(state, index),
			tokens: tokensOf(state.cells[index]!.spend),
			costUsd: costOf(state.cells[index]!.spend),
			reusedUsd: costOf(reusedSpendOf(state, index)),
			costPerTrialUsd: costPerTrial(state, index),
			judgeCostUsd: costOf(state.cells[index]!.otherSpend.judge ?? noSpend()),
			userCostUsd: costOf(state.cells[index]!.otherSpend.user ?? noSpend()),
			memoryCostUsd: costOf(state.cells[index]!.otherSpend.memory ?? noSpend()),
			...categoriesJson(state, index),
			medianAgentMs: medianAgentMs(state, index),
			...conductOf(state, index),
			pretendPrice: engine?.provider === 'mock',
			stopped: state.cells[index]!.stoppedBecause ?? null,
		})),
		reached: reachedJson(state),
		trials: [...slotsInOrder(plan)].map(slot => trialJson(state, slot)),
	};
}

function reachedJson(state: RunState) {
	const even = evenScores(state);
	if (!even) {
		return null;
	}

	return {measure: even.measure.name, tasks: even.tasks, cells: even.cells.map(({id, summary}) => ({id, ...summary}))};
}

function categoriesJson(state: RunState, cell: number) {
	const [score] = state.plan.measures;
	const {each = [], mean = null} = score ? categoriesOf(state, cell, score) : {};
	return {categories: Object.fromEntries(each.map(({name, summary}) => [name, summary])), meanOfCategories: mean};
}

export function trialJson(state: RunState, slot: Slot) {
	const trial = trialAt(state, slot);
	const id = trialId(slot);
	const why = trial && whyUnscored(state.plan, trial.latest);
	const isHiding = hiddenFields(state.plan).length > 0;
	const shown = (attempt: Try | undefined): Try | undefined =>
		isHiding && attempt?.tests ? {...attempt, tests: withoutTestOutput(attempt.tests)} : attempt;
	return {
		id,
		cell: state.plan.cells[slot.cell]!.id,
		task: state.plan.tasks[slot.task]!.id,
		attempt: slot.attempt,
		...tryJson(shown(trial?.latest), `trials/${id}/try-${(trial?.earlier.length ?? 0) + 1}`),
		...(why !== undefined && {whyUnscored: why}),
		...(!isNeeded(state, slot) && {status: 'not-needed' as const}),
		earlierTries:
			trial?.earlier.map((earlier, index) => tryJson(shown(earlier), `trials/${id}/try-${index + 1}`)) ?? [],
	};
}

const tokensOf = ({input, output}: Spend): {input: number; output: number} => ({input, output});

const otherSpendJson = (spend: Spend | undefined) =>
	spend ? {tokens: tokensOf(spend), costUsd: costOf(spend), engineCalls: spend.calls} : null;

/** What a run stored by 0.1.0 does not know is null, and not empty. */
function turnJson(attempt: Try | undefined) {
	const {stopReason = null, flags = [], tests, phases = null} = attempt ?? {};
	return {stopReason, flags: phases ? flags : null, tests: tests ? testsJson(tests) : null, phases};
}

function testsJson({outcomes, undone, failure}: TestResults) {
	const names = (kind: TestOutcome['outcome']): string[] =>
		outcomes.filter(({outcome}) => outcome === kind).map(({name}) => name);
	return {
		passed: names('passed'),
		failed: names('failed'),
		skipped: names('skipped'),
		missing: names('missing'),
		undone,
		messages: outcomes.flatMap(({name, message}) => (message === undefined ? [] : [{name, message}])),
		failure: failure ?? null,
	};
}

function tryJson(attempt: Try | undefined, folder: string) {
	const {
		status = 'pending',
		fault = null,
		observations = {},
		spend = noSpend(),
		durationMs = 0,
		waitedMs = 0,
		toolErrors = 0,
		otherSpend = {},
		attachments = [],
		evidence,
	} = attempt ?? {};
	const inFolder = (file: string | undefined): string | null => (file === undefined ? null : `${folder}/${file}`);
	return {
		status,
		fault,
		observations,
		failureClass: attempt?.failureClass ?? null,
		...turnJson(attempt),
		physics: {
			durationMs,
			tokens: tokensOf(spend),
			costUsd: costOf(spend),
			engineCalls: spend.calls,
			toolCalls: spend.toolCalls,
			errors: spend.failedCalls + toolErrors,
		},
		reusedFrom: attempt?.reused?.from ?? null,
		reusedUsd: costOf({...noSpend(), ...attempt?.reused?.spend.subject}),
		waitedMs,
		unsettledUsd: roundUsd(spend.unsettledUsd + sum(Object.values(otherSpend).map(other => other.unsettledUsd))),
		tokenDetails: {cacheRead: spend.cacheRead, cacheWrite: spend.cacheWrite, reasoning: spend.reasoning},
		judge: otherSpendJson(otherSpend.judge),
		user: otherSpendJson(otherSpend.user),
		memory: otherSpendJson(otherSpend.memory),
		attachments: attachments.map(attachment => ({...attachment, file: inFolder(attachment.file)})),
		...evidenceJson(evidence, inFolder),
	};
}

function evidenceJson(evidence: Try['evidence'], inFolder: (file: string | undefined) => string | null) {
	return {
		diff: inFolder(evidence?.diff),
		workspace: inFolder(evidence?.workspace),
		...(evidence?.changes && {changes: inFolder(evidence.changes)}),
		evidenceProblem: evidence?.problem ?? null,
		...(evidence?.isDiffRedacted && {isDiffRedacted: true}),
		...(evidence?.withheld && {withheld: evidence.withheld}),
	};
}
