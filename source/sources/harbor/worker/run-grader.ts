import fs from 'node:fs';
import path from 'node:path';
import {limits} from '../../../core/plan/limits.js';
import {isFile} from '../../../support/find-files.js';
import {formatDuration} from '../../../support/format.js';
import {messageOf} from '../../../support/input-error.js';
import type {ImageWorld} from '../../../world/sandbox/container/image-world.js';
import {lackingIn, showsFailedDownload} from '../format/lacking.js';
import {isFullReward, readRewards, type Rewards} from '../format/rewards.js';
import {readTestReport, type TestReport} from '../format/test-report.js';
import type {TaskContainer} from './task-container.js';

/** One run of test.sh. It has either `rewards` or a `problem`. */
export type Grading = TestReport & {
	output: string;
	rewards?: Rewards;
	problem?: string;
	timedOut: boolean;
	/** The libraries and commands that it says were missing. */
	lacking: string[];
	hasFailedDownload: boolean;
	/** A reward file has appeared under its usual name, although the grader's scripts were given another. */
	hasStrayReward: boolean;
};

const logs = '/logs/verifier';
// Harbor sends a grader's output to this file, so some graders write to it themselves.
const outputFile = 'test-stdout.txt';

/** Runs test.sh, on a /tests and a /logs/verifier that hold nothing of the agent's. */
export async function runGrader(container: TaskContainer, {mayRedirect = true} = {}): Promise<Grading> {
	const {box, task} = container;
	const {folder, variables} = task.tests;
	const redirect = mayRedirect ? task.tests.redirect : undefined;
	await Promise.all([container.resetTests(), clearLogs(box, redirect?.name)]);
	for (const layer of [folder, ...(redirect ? [redirect.folder] : [])]) {
		await box.copyIn(layer, '/tests');
	}

	const {stdout, timedOut} = await box.exec('/tests/test.sh < /dev/null', {
		...task.grader,
		env: variables,
		merge: true,
		outputBytes: limits.testOutputBytes,
	});
	const copy = container.newFolder();
	const names = [...new Set([redirect?.name ?? 'reward', 'reward'])].flatMap(name => [`${name}.json`, `${name}.txt`]);
	const leftOut = await Promise.all([
		...[...names, 'ctrf.json'].map(async name => box.copyOut(`${logs}/${name}`, copy)),
		box.copyOut(`${logs}/${outputFile}`, copy, limits.testOutputBytes),
	]);
	const logged = isFile(path.join(copy, outputFile)) ? fs.readFileSync(path.join(copy, outputFile), 'utf8') : '';
	const output = stdout.includes(logged) ? stdout : stdout + logged;
	const isThere = (name: string): boolean =>
		isFile(path.join(copy, name)) || leftOut.flat().includes(`${logs}/${name}`);
	const written = names.slice(0, 2).find(name => isThere(name));
	const late = {problem: `The grader ran past its ${formatDuration(task.grader.timeoutMs)}.`};
	const result: Pick<Grading, 'rewards' | 'problem'> = timedOut ? late : rewardsIn(written && path.join(copy, written));
	return {
		...readTestReport(path.join(copy, 'ctrf.json'), output),
		...result,
		lacking: lackingIn(output, result.rewards !== undefined && isFullReward(result.rewards)),
		hasFailedDownload: showsFailedDownload(output),
		output: redirect ? output.replaceAll(redirect.name, 'reward') : output,
		timedOut,
		hasStrayReward: names.slice(2).some(name => isThere(name)),
	};
}

/** A service that keeps writing there can stop the folder's removal. That does no harm to a redirected reward. */
async function clearLogs(box: ImageWorld, redirectedName: string | undefined): Promise<void> {
	try {
		await box.makeEmptyFolder(logs);
	} catch (error) {
		if (redirectedName === undefined) {
			throw error;
		}

		await Promise.all(['json', 'txt'].map(async format => box.remove(`${logs}/${redirectedName}.${format}`)));
	}
}

function rewardsIn(file: string | undefined): Pick<Grading, 'rewards' | 'problem'> {
	if (file === undefined) {
		return {problem: `The grader wrote neither reward.txt nor reward.json in ${logs}.`};
	}

	if (!fs.existsSync(file)) {
		return {problem: "The grader's reward file is a link, or cannot be read."};
	}

	try {
		return {rewards: readRewards(file, file.endsWith('.json') ? 'json' : 'txt')};
	} catch (error) {
		return {problem: `The grader's ${messageOf(error)}`};
	}
}
