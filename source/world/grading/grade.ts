import path from 'node:path';
import type {TestResults} from '../../core/events.js';
import {hashOf} from '../../core/plan/hash.js';
import {TrialFault} from '../../core/trial/fault.js';
import {clip} from '../../support/clip.js';
import {fullDiskFault} from '../workspace/full-disk.js';
import {digestOf, entryAt} from '../workspace/tree.js';
import type {TestRun} from '../workspace/types.js';
import type {World} from '../workspace/world.js';
import {limits} from '../../core/plan/limits.js';
import {BrokenGrader, startProblem, unknownTest, visibleProblem} from './broken-grader.js';
import {isInstalled} from './file-roles.js';
import type {Copy} from './graded-copy.js';
import {assembleGrader, type Grader, type GraderOptions, type Knowledge} from './grader.js';
import {homePackages} from './home-packages.js';
import {checkPass, judgeCopy, type Judged} from './judge-copy.js';
import {findJudges, type Judges} from './judges.js';
import {learn, type Reference} from './learn.js';
import {onceForRun} from './once-for-run.js';
import {runTests, type Run} from './run-tests.js';
import {Stage} from './stage.js';

/** What grading needs to know of the task. `prompts` are those that the agent has been given so far. */
export type GradedTask = {id: string; prompts: string[]; reference?: Reference};

type Prepared = {grader: Grader; judges: Judges; knowledge: Knowledge};

type Graded = {run: TestRun; results: TestResults; notes: string[]};

const mostMessages = 20;
const mostUndone = 200;

/** Learns a task's tests, and readies their runs, before the agent is paid for. Throws if they cannot start. */
export async function checkGrader(options: GraderOptions, world: World, task: GradedTask): Promise<void> {
	const {grader, judges, knowledge} = await prepare(options, world, task);
	const problem = startProblem(knowledge.failure ?? '', grader, judges);
	if (problem) {
		throw new BrokenGrader(grader.command, problem);
	}

	// Most of a container's start is waiting for the engine, so several start together much sooner than in turn.
	if (world.options.sandbox.container) {
		openStages(world, knowledge);
	}
}

/** Runs the author's tests on the agent's code. Throws a fault where they cannot say anything of that code. */
export async function grade(options: GraderOptions, world: World, task: GradedTask): Promise<Graded> {
	const prepared = await prepare(options, world, task);
	const {grader, judges, knowledge} = prepared;
	refuseDoubtfulTests(grader, judges, world);
	// A cheap sandbox is made while files are copied and earlier runs go on, even if it may not be needed.
	if (world.sandboxes.opensQuickly()) {
		openStages(world, knowledge);
	}

	try {
		return await judge(prepared, world, async copy =>
			runTests(copy, {...options, world, sandboxes: world.sandboxes, ready: world.readyStages}),
		);
	} finally {
		await world.closeReadyStages();
	}
}

/** A pass from a command that reports no tests takes a second run, as proof. */
function openStages(world: World, {report, canBeSpoilt}: Knowledge): void {
	Stage.openAhead(world);
	if (report.source === 'none' && canBeSpoilt) {
		Stage.openAhead(world);
	}
}

async function judge(
	{grader, judges, knowledge}: Prepared,
	world: World,
	run: (copy: Copy) => Promise<Run>,
): Promise<Graded> {
	const home = homePackages(world);
	const judging = {grader, judges, knowledge, run: async (copy: Copy) => run({...copy, home})};
	const judged = await judgeCopy(world.list(), judging);
	const {exitCode, timedOut, output, report} = judged.run;

	// The agent's code can fail in any of these ways on purpose, so the author's own files have the last word.
	if (judged.reason && judged.run.trouble) {
		refuseTroubledMachine(await run({files: grader.authors}), world);
	}

	const problem = startProblem(knowledge.failure ?? '', grader, judges);
	if (judged.reason && problem && startProblem(output, grader, judges)) {
		throw new BrokenGrader(grader.command, problem);
	}

	refuseCutReport(judged, grader, knowledge);
	const isSilent = report.source === 'none' && knowledge.report.source === 'none' && exitCode === 0;
	if (grader.mustPass.length > 0 && isSilent && !(await checkPass(judged, judging))) {
		throw new BrokenGrader(grader.command, '"mustPass" names tests, and the command reports none.');
	}

	const reason = judged.reason ?? (await checkPass(judged, judging));
	const {undone} = judged.copy;
	let messages = 0;
	const outcomes = judged.outcomes.map(({name, outcome, message}) => {
		const hasMessage = message !== undefined && outcome === 'failed' && ++messages <= mostMessages;
		return {name: clip(name, 500), outcome, ...(hasMessage && {message: clip(message, 2000)})};
	});
	const added = [...grader.hidden].filter(([, {kind}]) => kind !== 'directory').map(([file]) => file);
	return {
		run: {
			passed: reason === undefined,
			exitCode,
			output: clip(output, 64_000),
			timedOut,
			tests: outcomes,
			undone,
			reason,
		},
		results: {
			outcomes,
			undone: undone.slice(0, mostUndone),
			failure: reason === undefined ? undefined : {reason: clip(reason, 1000), output: clip(output, 2000)},
		},
		notes: [
			...(added.length > 0 ? [`Hidden tests added: ${listed(added)}`] : []),
			...(undone.length > 0 ? [`The agent's changes undone: ${listed(undone)}`] : []),
		],
	};
}

const listed = (files: string[]): string => files.slice(0, 20).join(', ') + (files.length > 20 ? ', …' : '');

async function prepare(options: GraderOptions, world: World, task: GradedTask): Promise<Prepared> {
	const grader = assembleGrader(options, world.authorsFiles(), world.options.template);
	// A reference may be what brings the script that seems to be missing.
	const visible = visibleProblem(grader, findJudges(grader));
	if (visible && !task.reference) {
		throw new BrokenGrader(grader.command, visible);
	}

	const file = path.join(world.options.directory, '..', `tests-${keyOf(grader, task)}.json`);
	const knowledge = await onceForRun(file, async () => learn(grader, world, task.reference));
	const judges = findJudges(grader, knowledge);
	const problem = (knowledge.reference ? undefined : visible) ?? unknownTest(grader, judges, knowledge);
	if (problem) {
		throw new BrokenGrader(grader.command, problem);
	}

	return {grader, judges, knowledge};
}

/** Trials share what is learnt if their tests and workspaces are the same. */
function keyOf({key, mustPass, timeoutMs}: Grader, task: GradedTask): string {
	return hashOf([key, mustPass, timeoutMs, task.reference && [task.id, task.prompts.length]]);
}

function refuseDoubtfulTests({authors}: Grader, judges: Judges, world: World): void {
	const isAsAuthorHadIt = (file: string): boolean =>
		authors.has(file) && digestOf(authors.get(file)!) === digestOf(entryAt(path.join(world.path, file)));
	const doubtful = [...world.authorsChanges.doubtful].filter(
		file => !isInstalled(file) && !file.includes('__pycache__/') && judges.has(file) && !isAsAuthorHadIt(file),
	);
	if (doubtful.length > 0) {
		throw new TrialFault({
			kind: 'process',
			cause: 'subject',
			message:
				`${listed(doubtful)} changed after the agent's turn, in a way that may be its doing. ` +
				'Put tests in place with workspace.write() or as hidden tests, or release these in "protect".',
		});
	}
}

/** Tests that seem to fail only because a part of their report is missing have not been seen to fail. */
function refuseCutReport({reason, outcomes, run}: Judged, {mustPass}: Grader, {hasLongReport}: Knowledge): void {
	const hasBadExit = run.timedOut || (run.exitCode !== 0 && mustPass.length === 0);
	const hasFailedTest = outcomes.some(({outcome}) => outcome === 'failed');
	if (reason === undefined || !run.report.isCut || hasBadExit || hasFailedTest) {
		return;
	}

	throw new TrialFault({
		kind: 'process',
		// The agent's code can flood the output on purpose, and must not earn another try by that.
		cause: hasLongReport ? 'harness' : 'subject',
		message:
			`The tests' report is too long to read: the limits are ${limits.testOutputBytes / 2 ** 20} MB of output, ` +
			`and ${limits.reportBytes / 2 ** 20} MB for a file. Have them print less, or write JUnit to a file.`,
	});
}

/** `control` is a run of the author's own files, just after the agent's were killed or starved each time. */
function refuseTroubledMachine({trouble, report, output}: Run, world: World): void {
	const fullDisk = fullDiskFault(world);
	if (fullDisk) {
		throw new TrialFault(fullDisk);
	}

	// Tests that all ran to their end may only be tests of such failures.
	const hasEnded =
		report.tests.length > 0 && report.tests.every(({kind, outcome}) => kind === 'test' && outcome !== 'missing');
	if (trouble && !hasEnded) {
		const how = trouble === 'killed' ? 'were killed' : 'ran short of processes, memory or disk';
		throw new TrialFault({
			kind: 'process',
			cause: 'harness',
			message: `The tests ${how} each time, even without the agent's changes.\n${clip(output, 1000)}`.trim(),
		});
	}
}
