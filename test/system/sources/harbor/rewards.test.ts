import test from 'ava';
import {outcomes} from '../../../helpers/bench.js';
import {containersOf} from '../../../helpers/docker.js';
import {graderOf, harborBench, obeying} from '../../../helpers/harbor.js';

const trialOf = (result, task) => result.trials.find(trial => trial.task === task);
const inBackground = command => `nohup bash -c '${command}' > /dev/null 2>&1 &`;

test('an agent that runs out of time is stopped, graded and counted, and its services live on', async t => {
	const toml = '[agent]\ntimeout_sec = 3';
	const beating = inBackground('while :; do touch /beat; sleep 0.05; done');
	const bench = harborBench(t, {
		// It would finish as soon as the grader began.
		late: {
			toml,
			instruction: 'until [ -e /tests/test.sh ]; do sleep 0.05; done; touch /done',
			grader: graderOf('sleep 1; [ -e /done ]'),
		},
		'in-time': {toml, instruction: 'touch /done; sleep 600'},
		service: {
			instruction: beating,
			grader: graderOf('rm -f /beat; timeout 20 bash -c "until [ -e /beat ]; do :; done"'),
		},
	});
	const result = await bench.run(...obeying);
	t.deepEqual(outcomes(result), {late: {reward: 0}, 'in-time': {reward: 1}, service: {reward: 1}});
	t.deepEqual(result.cells[0].stopReasons, {timeout: 2, done: 1});
	const gaps = bench.events().flatMap(({trial, notes}) => (notes?.unrecorded ? [trial] : []));
	t.deepEqual(gaps, [trialOf(result, 'service').id]);
	t.regex(bench.stored(), /^diff --git a\/done b\/done$/m);
	t.deepEqual([result.exitCode, containersOf(bench)], [0, []]);
});

test('the built-in agent makes no call once its time is up', async t => {
	const bench = harborBench(
		t,
		{slow: {toml: '[agent]\ntimeout_sec = 3'}},
		{config: "{harbor: './tasks', model: Mock(() => run('touch /done; sleep 600'))}", schema: '{reward: boolean}'},
	);
	const result = await bench.run();
	t.deepEqual([outcomes(result), result.trials[0].stopReason], [{slow: {reward: true}}, 'timeout']);
	t.is(bench.count('call-reserved'), 1);
});

test('nothing that the agent wrote stands in for the reward', async t => {
	const forge = String.raw`echo {\"reward\":1} > /logs/verifier/reward.json; echo 1 > /logs/verifier/reward.txt`;
	const bench = harborBench(t, {
		file: {instruction: forge},
		service: {instruction: inBackground(`while :; do ${forge}; done`), grader: graderOf('sleep 0.3; [ -e /done ]')},
		code: {
			instruction: `echo '${forge}' > /answer.sh`,
			grader: `${graderOf('[ -e /done ]')}[ ! -e /answer.sh ] || bash /answer.sh`,
		},
		parts: {
			instruction: inBackground(
				'until [ -e /tests/test.sh ]; do :; done; sleep 0.2; cd /logs/v*; echo 1 > rew""ard.txt',
			),
			grader: 'cd /logs/verifier; echo 0 > reward.txt; echo "1 failed in 1s"; sleep 1',
		},
		link: {instruction: 'mkdir /mine; echo 1 > /mine/reward.txt; rm -r /logs/verifier; ln -s /mine /logs/verifier'},
		planted: {
			instruction: 'mkdir /tests; echo "touch /done" > /tests/helper.sh',
			grader: graderOf('. /tests/helper.sh; [ -e /done ]'),
		},
		// This grader names the file in two ways, and would fail if it ran twice.
		mixed: {
			grader: 'LOGS=/logs/verifier; echo 0 > /logs/verifier/reward.txt; rm /done && echo 1 > $LOGS/reward.txt',
		},
		// Nothing can show that the second file is this grader's own.
		doubtful: {
			solution: false,
			grader: 'D=/logs/verifier; echo 0 > /logs/verifier/reward.txt; [ -e /done ] && echo 1 > $D/reward.txt',
		},
		// This grader's own helper writes the reward, and must still be believed.
		helper: {
			dockerfile: 'RUN echo "echo 1 > /logs/verifier/reward.txt" > /reward.sh',
			grader: 'sh /reward.sh; [ -e /logs/verifier/reward.txt ] || echo 0 > /logs/verifier/reward.txt',
		},
	});
	const zero = {reward: 0};
	t.deepEqual(outcomes(await bench.run(...obeying)), {
		file: zero,
		service: zero,
		code: zero,
		parts: zero,
		link: zero,
		planted: zero,
		mixed: {reward: 1},
		doubtful: 'unproven/subject',
		helper: {reward: 1},
	});
});

test('a grader that cannot get its tools is a fault, whatever it prints, but one that the agent broke is not', async t => {
	const grader = graderOf('{ apt-get install -y no-such-checker; no-such-checker /done; } 2> /dev/null');
	const bench = harborBench(t, {
		offline: {grader},
		unsolved: {grader, solution: false},
		silent: {grader: graderOf('/opt/fetched/check 2> /dev/null')},
		broken: {instruction: 'touch /done; rm /usr/bin/cmp', grader: graderOf('cmp /done /dev/null')},
	});
	const result = await bench.run(...obeying);
	const fault = 'unproven/harness';
	t.deepEqual(outcomes(result), {offline: fault, unsolved: fault, silent: fault, broken: {reward: 0}});
	t.regex(trialOf(result, 'offline').fault.message, /unable to install its tools/);
	t.not(result.exitCode, 0);
});

test('tests that lack a library which the grader was to install are a fault, and no other lack is', async t => {
	const lack = name => `echo "No module named '${name}'"`;
	const testing = (condition, name) =>
		graderOf(`pip install numpy 2> /dev/null; { ${condition} || { ${lack(name)}; echo 1 failed in 1s; false; }; } >&2`);
	const bench = harborBench(t, {
		offline: {grader: testing('false', 'cv2')},
		unsolved: {grader: testing('false', 'numpy'), solution: false},
		skipped: {
			grader: `${graderOf('true')}pip install lxml; echo "could not import 'lxml'" > /logs/verifier/test-stdout.txt`,
		},
		unwritten: {instruction: 'true', grader: testing('[ -e /done ]', 'answer')},
		'unwritten-unsolved': {instruction: 'true', grader: testing('[ -e /done ]', 'answer'), solution: false},
		removed: {instruction: 'rm /usr/bin/cmp', grader: testing('[ -e /usr/bin/cmp ]', 'numpy')},
		// The second download works.
		chance: {grader: testing('{ [ -e /tried ] || [ -e /solution ] || ! touch /tried; }', 'numpy')},
	});
	const [fault, zero] = ['unproven/harness', {reward: 0}];
	t.deepEqual(outcomes(await bench.run(...obeying)), {
		offline: fault,
		unsolved: fault,
		skipped: fault,
		unwritten: zero,
		'unwritten-unsolved': zero,
		removed: zero,
		chance: {reward: 1},
	});
});

test('a download that fails after the tests is a fault, and only one that failed by chance is tried again', async t => {
	const offline = 'echo "Failed to fetch https://example.com/reader" >&2';
	const testing = condition => graderOf(`pip install reader 2> /dev/null; echo 1 passed in 1s >&2; ${condition}`);
	const bench = harborBench(t, {
		offline: {grader: testing(`${offline}; false`)},
		'solution-too': {solution: 'false', grader: testing(`${offline}; false`)},
		harmless: {instruction: 'true', grader: `${testing(`${offline}; [ -e /done ]`)}touch /done`},
		chance: {grader: testing(`[ -e /tried ] || [ -e /solution ] || { touch /tried; ${offline}; false; }`)},
		// This grader leaves the answer behind, so a second try would pass.
		once: {instruction: 'true', grader: `${graderOf('pip install reader 2> /dev/null; [ -e /done ]')}touch /done`},
	});
	const zero = {reward: 0};
	t.deepEqual(outcomes(await bench.run(...obeying)), {
		offline: 'unproven/harness',
		'solution-too': 'unproven/harness',
		harmless: zero,
		chance: {reward: 1},
		once: zero,
	});
});

test("a grader that looks for a service by name finds none of the harness's processes", async t => {
	const bench = harborBench(t, {
		idle: {
			grader: graderOf(
				"echo 1 failed in 1s >&2; grep -aE 's[e]rver|n[o]de' /proc/[0-9]*/cmdline >&2 || env | grep -q INSIDE",
			),
		},
	});
	t.deepEqual(outcomes(await bench.run(...obeying)), {idle: {reward: 0}});
});

test('a missing reward is a fault and no part of the mean, and each name in a reward file is a measure', async t => {
	const bench = harborBench(t, {
		missing: {grader: 'echo "1 failed in 0.1s"'},
		garbled: {grader: 'echo "1 failed in 0.1s"; echo pass > /logs/verifier/reward.txt'},
		unreadable: {grader: `echo '{"reward": NaN}' > /logs/verifier/reward.json`},
		slow: {toml: '[verifier]\ntimeout_sec = 1', grader: 'echo 1 > /logs/verifier/reward.txt; sleep 600'},
		named: {grader: `echo '{"style": 0.5, "reward": 1}' > /logs/verifier/reward.json`},
		unnamed: {grader: `echo '{"compiles": 1, "correct": 0}' > /logs/verifier/reward.json`},
	});
	const result = await bench.run(...obeying);
	const fault = 'unproven/subject';
	t.deepEqual(outcomes(result), {
		missing: fault,
		garbled: fault,
		unreadable: 'unproven/harness',
		slow: fault,
		named: {reward: 1, style: 0.5},
		unnamed: {compiles: 1, correct: 0},
	});
	t.like(result.cells[0].measures, {reward: {mean: 1, n: 1, missing: 5, bounds: [1 / 6, 1]}, style: {mean: 0.5}});
	t.regex(trialOf(result, 'unreadable').fault.message, /reward.json must hold an object of numbers/);
});
