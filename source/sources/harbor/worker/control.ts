import path from 'node:path';
import {TrialFault} from '../../../core/trial/fault.js';
import {messageOf} from '../../../support/input-error.js';
import {onceForRun} from '../../../world/grading/once-for-run.js';
import {World} from '../../../world/workspace/world.js';
import {runGrader, type Grading} from './run-grader.js';
import {imageOptionsOf, TaskContainer} from './task-container.js';

/** What the grader does in a container that no agent has touched, after the task's solution if it has one. */
export type Control = Pick<Grading, 'progress' | 'lacking' | 'hasFailedDownload'> & {
	/** The solution ran to its end without an error. */
	isSolved: boolean;
	graderWorks: boolean;
	isRewarded: boolean;
	/** The grader writes its reward by way of a program that is not among the task's tests. */
	writesUsualName: boolean;
};

/** A grader that ran its tests, or gave some reward, had the tools that it needed. */
export const showsWork = ({progress, rewards}: Grading): boolean =>
	progress === 'ran' || Object.values(rewards ?? {}).some(value => value !== 0);

export function isRewarded({rewards = {}}: Grading): boolean {
	return (rewards.reward ?? Math.max(...Object.values(rewards))) > 0;
}

/** Runs a control now. One that is to show whether a download works cannot be an old one. */
export async function runControl(used: TaskContainer, solveTimeoutMs: number): Promise<Control> {
	const {task} = used;
	const world = new World({
		directory: used.newFolder(),
		sandbox: used.world.options.sandbox,
		image: imageOptionsOf(task),
	});
	try {
		const container = await TaskContainer.start(world, task);
		const solved = task.solution && (await container.solve(task.solution, solveTimeoutMs));
		const first = await runGrader(container);
		const grading = first.hasStrayReward ? await runGrader(container, {mayRedirect: false}) : first;
		return {
			isSolved: solved?.exitCode === 0,
			graderWorks: showsWork(grading),
			isRewarded: isRewarded(grading),
			progress: grading.progress,
			lacking: grading.lacking,
			hasFailedDownload: grading.hasFailedDownload,
			writesUsualName: first.hasStrayReward,
		};
	} catch (error) {
		const message = `The grader could not be tried in a fresh container. ${messageOf(error)}`;
		throw new TrialFault({kind: 'unproven', cause: 'harness', message});
	} finally {
		await world.close();
	}
}

/** Gives a control that the task's trials share. A failure is not kept, since it may pass. */
export async function sharedControl(used: TaskContainer, solveTimeoutMs: number): Promise<Control> {
	return onceForRun(path.join(used.task.folder, 'control.json'), async () => {
		const value = await runControl(used, solveTimeoutMs);
		const mayInstall = used.task.tests.installWords.length > 0;
		const isSure = value.isSolved ? value.graderWorks && value.lacking.length === 0 : value.graderWorks || !mayInstall;
		return {value, isSure};
	});
}
