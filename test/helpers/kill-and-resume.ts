import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {setTimeout as delay} from 'node:timers/promises';
import {exactHashOf} from '../../source/world/workspace/hash-files.js';
import {readTree} from '../../source/world/workspace/tree.js';
import {seededChoices} from './faults.js';
import {essenceOf, makeQuiz, taskAskedIn} from './quizzes.js';
import {listProcesses, until} from './wait.js';

/** With `tightShare`, a run first has a total of only that share of what it costs. */
const sizes = {
	bench: {questions: 12, tightShare: 0.6},
	dataset: {questions: 12, tightShare: 0.6},
	container: {questions: 4},
	harbor: {questions: 4},
	prepare: {questions: 4},
	regrade: {questions: 8},
	reuse: {questions: 8, tightShare: 0.6},
	race: {questions: 30, tightShare: 0.3},
};

/** Kills runners and workers this many times, over as many runs as that takes, and holds each run to an undisturbed one. */
export async function killAndResume(t, kind: keyof typeof sizes, kills: number) {
	const {questions, tightShare}: {questions: number; tightShare?: number} = sizes[kind];
	const choices = seededChoices(t);
	const calm = await makeQuiz(t, kind, questions);
	const calmRun = newRunOf(calm);
	const startedAt = Date.now();
	const expected = await calm.bench.json(...calmRun.command);
	const startMs = calmRun.events()[0].at - startedAt;
	t.like(expected, {exitCode: 0, coverage: {completed: expected.race ? expected.coverage.expected : questions}});
	t.is(
		new Set(neededIn(expected).trials.map(({observations}) => Object.values(observations)[0])).size,
		2,
		'some pass and some fail',
	);

	const tally = {runner: 0, worker: 0, runs: 0};
	const wantsMore = () => tally.runner + tally.worker < kills;
	for (; wantsMore(); tally.runs++) {
		// Replies take a varying while, so that kills fall inside calls as well as between them.
		const quiz = await makeQuiz(t, kind, questions, async ({index}) => delay((index % 4) * 15));
		quiz.longestReply = calm.longestReply;
		const run = newRunOf(quiz);
		// A lost worker may put off a verdict, so every other race loses none and must match to the letter.
		const sparesWorkers = kind === 'race' && tally.runs % 2 === 0;
		const killer = {choices, tally, wantsMore, startMs, sparesWorkers};
		const goOn = async (totalUsd, isDone) => {
			let calmStretches = 0;
			while (!(await isDone(run.events()))) {
				calmStretches += Number(!wantsMore());
				t.true(calmStretches <= 2, 'left alone, the run comes to its end');
				await stretch(t, run, totalUsd, async runner => disturb(runner, run, killer));
			}
		};

		if (tightShare) {
			await goOn(calmRun.billUsd() * tightShare, events => events.some(({type}) => type === 'budget-spent'));
		}

		let result;
		await goOn(calmRun.billUsd() * 100 + 100, async events => {
			result = events.at(-1)?.status === 'finished' ? await quiz.bench.json('result') : undefined;
			return result && result.coverage.completed === result.coverage.expected;
		});

		const ownUsd = result.costUsd - (result.reusedUsd ?? 0);
		t.true(
			ownUsd <= run.billUsd() + 1e-6 && run.billUsd() <= ownUsd + result.unsettledUsd + 1e-6,
			'the bill is between the cost and the cost plus what is held',
		);
		if (kind === 'race') {
			await holdToUnbrokenRace(t, run, result);
		} else {
			t.deepEqual(essenceOf(result), essenceOf(expected));
			t.deepEqual(result.replay?.regraded, expected.replay?.regraded);
		}
	}

	t.log(`Killed ${tally.runner} runners and ${tally.worker} workers, in ${tally.runs} runs.`);
}

/** The quiz's next run, apart from any earlier one that it draws on. */
function newRunOf(quiz) {
	const {bench, provider} = quiz;
	const [earlier] = bench.runs();
	const earlierUsd = provider.bill.usd;
	const earlierRequests = provider.requests.length;
	const hashOfEarlier = () => earlier && exactHashOf(readTree(earlier));
	const earlierHash = hashOfEarlier();
	return {
		...quiz,
		command: quiz.command ?? ['run', ...quiz.flags],
		events: () => (bench.runs().at(-1) === earlier ? [] : bench.events()),
		requests: () => provider.requests.slice(earlierRequests),
		billUsd: () => provider.bill.usd - earlierUsd,
		paidEarlier: new Set(provider.requests.map(request => askedIn(request))),
		isEarlierUntouched: () => hashOfEarlier() === earlierHash,
	};
}

const askedIn = request => `${request.model} ${taskAskedIn(request)}`;

/** The model and task of each score in the journal, in order, read with none of the product's code. */
function scoresIn(events): string[] {
	const {cells, tasks} = events[0]?.plan ?? {};
	return events
		.filter(({type, fault}) => type === 'trial-ended' && !fault)
		.map(({trial}) => {
			const [cell, task] = trial.match(/\d+/g);
			return `${cells[cell - 1].engine.model} ${tasks[task - 1].id}`;
		});
}

/** One start or resume, to its death or its end. */
async function stretch(t, run, totalUsd: number, meddle) {
	const before = run.events();
	const earlierRequests = run.requests().length;
	// A runner that died before its first line has left nothing to resume.
	const command = before.length > 0 ? ['run', '--resume'] : run.command;
	const runner = run.bench.cli(...command, '--budget', totalUsd.toFixed(6));
	await meddle(runner);
	const {stderr} = await runner;
	await run.nothingLeft();

	const after = run.events();
	const scores = scoresIn(after);
	// Once a trial is scored, its judge has been paid too.
	const paid = new Set(scoresIn(before).flatMap(score => [score, score.replace(/^\S+/, 'judge')]));
	const asked = run.requests().map(request => askedIn(request));
	t.notRegex(stderr, /^\s+at /m);
	t.deepEqual(after.slice(0, before.length), before, 'nothing on record is lost');
	t.deepEqual(scores, [...new Set(scores)], 'no trial is scored twice');
	t.deepEqual(
		asked.slice(earlierRequests).filter(trial => paid.has(trial) || run.paidEarlier.has(trial)),
		[],
		'no scored trial is paid for again',
	);
	t.true(asked.length <= after.filter(({type}) => type === 'call-reserved').length, 'every call is on record');
	t.true(run.billUsd() <= totalUsd, `a bill of ${run.billUsd()} is within ${totalUsd}`);
	t.true(run.isEarlierUntouched(), 'the earlier run is untouched');
}

const neededIn = result => ({...result, trials: result.trials.filter(({status}) => status !== 'not-needed')});

/** Each race has its own order, so the one to compare with is the same race, run again from its first line. */
async function holdToUnbrokenRace(t, {bench, events}, result) {
	const hasLostWorker = events().some(({fault}) => fault?.message.includes('SIGKILL'));
	const journal = bench.runFile('journal.jsonl');
	const text = fs.readFileSync(journal, 'utf8');
	fs.writeFileSync(journal, text.slice(0, text.indexOf('\n') + 1));
	fs.rmSync(path.join(path.dirname(journal), 'transcripts'), {recursive: true});
	const unbroken = await bench.run('--resume', '--budget', '1000');
	t.like(unbroken.race, {winner: 'strong', seed: result.race.seed});
	if (hasLostWorker) {
		const leftAfter = new Map<string, number>(unbroken.race.dropped.map(({cell, trials}) => [cell, trials]));
		t.true(result.race.dropped.every(({cell, trials}) => trials >= leftAfter.get(cell)));
	} else {
		const verdictOf = ({race: {winner, looks, dropped}}) => [winner, looks, dropped.map(drop => ({...drop, at: 0}))];
		t.deepEqual(verdictOf(result), verdictOf(unbroken));
		t.deepEqual(essenceOf(neededIn(result)), essenceOf(neededIn(unbroken)));
	}
}

async function disturb(runner, run, {choices, tally, wantsMore, startMs, sparesWorkers}) {
	const hasEnded = () => runner.exitCode !== null || runner.signalCode !== null;
	while (wantsMore() && !hasEnded()) {
		// The delays only spread the kills about: any moment must do.
		const seen = run.events().length;
		if (run.isHalfPrepared && seen === 0 && (tally.runner === 0 || choices.below(2) === 0)) {
			await until(() => hasEnded() || run.isHalfPrepared() || run.events().length > 0);
			await delay(tally.runner === 0 ? 0 : choices.below(700));
		} else if (choices.below(4) === 0) {
			await delay((startMs * choices.below(120)) / 100);
		} else {
			const events = seen + 1 + choices.below(20);
			await until(() => hasEnded() || run.events().length >= events);
			await delay(choices.below(run.bench.env.DOCKER_HOST ? 600 : 30));
		}

		const [wantsWorker, pick] = [choices.below(3) === 0 && !sparesWorkers, choices.below(1000)];
		const workers = wantsWorker
			? listProcesses().filter(({parent, command}) => parent === runner.pid && command.endsWith('worker.cjs'))
			: [];
		if (workers.length > 0) {
			tally.worker += Number(kill(workers[pick % workers.length].pid));
		} else if (!hasEnded()) {
			runner.kill('SIGKILL');
			tally.runner += Number((await runner).signal === 'SIGKILL');
		}
	}
}

function kill(pid: number) {
	try {
		return process.kill(pid, 'SIGKILL');
	} catch {
		// It ended by itself just now.
		return false;
	}
}
