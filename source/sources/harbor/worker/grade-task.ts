import type {Fault} from '../../../core/events.js';
import type {TrialLink} from '../../../core/trial/link.js';
import type {Solution} from '../../../runner/executor.js';
import {isAmong} from '../format/lacking.js';
import {isFullReward} from '../format/rewards.js';
import {isRewarded, runControl, sharedControl, showsWork, type Control} from './control.js';
import {runGrader, type Grading} from './run-grader.js';
import type {TaskContainer} from './task-container.js';

/** With a `fault`, the grading's rewards are not a score. */
export type Verdict = {grading: Grading; fault?: Fault};

type Trial = {link: Pick<TrialLink, 'record' | 'doing'>; timeoutMs: number; solution?: Solution};

/** Grades what is in a container, and proves what the grader's word alone leaves in doubt. */
export async function gradeTask(container: TaskContainer, trial: Trial): Promise<Verdict> {
	const grading = await gradeOnce(container, trial);
	if (grading.timedOut || trial.solution === 'nothing') {
		return asItStands(grading);
	}

	return showsWork(grading) ? checkLibraries(container, trial, grading) : checkIdleGrader(container, trial, grading);
}

/**
A reference that fails marks its task as broken until the task changes. So a failure that may be this machine's or its
network's is the harness's fault instead. `mishap` says what went wrong while the solution ran.
*/
export function excuseReference({grading, fault}: Verdict, mishap: string | undefined): Verdict {
	const reason = grading.timedOut ? grading.problem : mishap;
	const hasPassed = grading.rewards !== undefined && isFullReward(grading.rewards);
	if (reason === undefined || hasPassed || fault?.cause === 'harness') {
		return {grading, fault};
	}

	return {grading, fault: harnessFault(`${reason} That may be this machine's doing, so the task stays unchecked.`)};
}

/** A grader whose tests ran may still have gone without something that it was to install. */
async function checkLibraries(container: TaskContainer, trial: Trial, grading: Grading): Promise<Verdict> {
	const {tests, solution} = container.task;
	const {lacking, hasFailedDownload, rewards} = grading;
	// Some graders download the program that reads their tests' results. Only a solution can show that this failed.
	const doubtsDownload = hasFailedDownload && solution !== undefined && !(rewards && isFullReward(rewards));
	if (tests.installWords.length === 0 || (lacking.length === 0 && !doubtsDownload)) {
		return asItStands(grading);
	}

	const mayHaveBeenOffline = hasFailedDownload || lacking.some(name => isAmong(name, tests.installWords));
	if (trial.solution) {
		return mayHaveBeenOffline ? offlineAfterSolution(grading) : asItStands(grading);
	}

	const doubt = lacking.length > 0 ? `The grader lacked ${lacking.join(', ')}` : "A download of the grader's failed";
	note(trial, `${doubt}. Trying it in a fresh container, to see whose doing that is.`);
	trial.link.doing({kind: 'tests', text: 'checking the grader'});
	const control = await (mayHaveBeenOffline ? runControl : sharedControl)(container, trial.timeoutMs);
	const lackingThere = lacking.filter(name => control.lacking.includes(name));
	// Without a solution, what is missing there too may be what the agent was asked to make.
	const gradersOwn = lackingThere.filter(name => control.isSolved || isAmong(name, tests.installWords));
	if (gradersOwn.length > 0) {
		return {grading, fault: lackingGrader(gradersOwn, 'here and in a fresh container')};
	}

	if (doubtsDownload && !isRewarded(grading) && control.hasFailedDownload && !control.isRewarded) {
		return {grading, fault: offlineGrader("after the task's own solution in a fresh container")};
	}

	const isRetried = mayHaveBeenOffline && failedByChance(grading, control, tests.installWords);
	return asItStands(isRetried ? await gradeOnce(container, trial) : grading);
}

/** The solution is trusted, so no fresh container is needed. */
function offlineAfterSolution(grading: Grading): Verdict {
	const where = 'after the solution';
	if (grading.lacking.length > 0) {
		return {grading, fault: lackingGrader(grading.lacking, where)};
	}

	return isRewarded(grading) ? asItStands(grading) : {grading, fault: offlineGrader(where)};
}

/** A grader that could not get its tools writes the same 0 as one whose tests failed. */
async function checkIdleGrader(container: TaskContainer, trial: Trial, grading: Grading): Promise<Verdict> {
	const {installWords} = container.task.tests;
	const mayInstall = installWords.length > 0;
	if (trial.solution) {
		return mayInstall ? {grading, fault: idleGrader(grading, 'after the solution')} : asItStands(grading);
	}

	note(trial, 'The grader reported no test that ran. Trying it in a fresh container, to see whether it works here.');
	trial.link.doing({kind: 'tests', text: 'checking the grader'});
	const mayHaveBeenOffline = mayInstall && grading.progress === 'unknown';
	const control = await (mayHaveBeenOffline ? runControl : sharedControl)(container, trial.timeoutMs);
	if (control.graderWorks) {
		// If a second try fails too, that is the agent's doing.
		const isRetried = mayHaveBeenOffline && failedByChance(grading, control, installWords);
		return asItStands(isRetried ? await gradeOnce(container, trial) : grading);
	}

	if (control.isSolved) {
		return {grading, fault: idleGrader(grading, "here, nor after the task's own solution in a fresh container")};
	}

	// With no solution to go by, a grader that needs nothing more than it has is believed.
	const isIdle = mayInstall ? grading.progress === 'unknown' : /: (?:command )?not found$/m.test(grading.output);
	if (isIdle) {
		return {grading, fault: idleGrader(grading, 'here, nor in a fresh container')};
	}

	return checkLibraries(container, trial, grading);
}

/**
Did the grader go without something that it then got in a fresh container? Only that earns a second try. Any other would
give the agent two chances with a grader that varies, or that changes the files which it checks.
*/
function failedByChance(grading: Grading, control: Control, installWords: string[]): boolean {
	const lackingOnlyHere = grading.lacking.filter(name => !control.lacking.includes(name));
	return (
		(grading.hasFailedDownload && !control.hasFailedDownload) ||
		lackingOnlyHere.some(name => grading.hasFailedDownload || isAmong(name, installWords)) ||
		(grading.progress === 'unknown' && control.progress !== 'unknown')
	);
}

async function gradeOnce(container: TaskContainer, trial: Trial): Promise<Grading> {
	const grading = await runGrader(container);
	if (!grading.hasStrayReward) {
		return grading;
	}

	// A task's own solution is trusted, so there the file is the grader's.
	const control = trial.solution ? undefined : await sharedControl(container, trial.timeoutMs);
	if (!control || control.writesUsualName) {
		return runGrader(container, {mayRedirect: false});
	}

	// A grader may write that file only when there is work to reward.
	if (!control.isSolved && !control.isRewarded) {
		const problem = "A second reward file appeared. With no solution to try, it may be the grader's or the agent's.";
		return {...grading, rewards: undefined, problem};
	}

	note(trial, "Something of the agent's wrote a reward file while the grader ran. That file does not count.");
	return grading;
}

function asItStands(grading: Grading): Verdict {
	// The agent may have caused it, so it is not redone.
	return {grading, fault: grading.problem ? {kind: 'unproven', cause: 'subject', message: grading.problem} : undefined};
}

const mayLackTools = 'It may have been unable to install its tools.';

function idleGrader({problem}: Grading, where: string): Fault {
	return harnessFault(`The grader ran no test and gave no reward ${where}. ${mayLackTools} ${problem ?? ''}`);
}

function lackingGrader(names: string[], where: string): Fault {
	return harnessFault(`The grader lacked ${names.join(', ')} ${where}. ${mayLackTools}`);
}

function offlineGrader(where: string): Fault {
	return harnessFault(`A download of the grader's failed, and it gave no reward ${where}. ${mayLackTools}`);
}

function harnessFault(message: string): Fault {
	return {kind: 'unproven', cause: 'harness', message: message.trim()};
}

function note({link}: Trial, text: string): void {
	link.record({kind: 'note', topic: 'check', text});
}
