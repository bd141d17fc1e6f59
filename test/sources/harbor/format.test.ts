import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {summarizeMeasure} from '../../../source/core/results/measure-summary.js';
import {withRewards} from '../../../source/core/results/reward-measures.js';
import {
	installWordsOf,
	isAmong,
	lackingIn,
	showsFailedDownload,
} from '../../../source/sources/harbor/format/lacking.js';
import {readRewards} from '../../../source/sources/harbor/format/rewards.js';
import {readTestReport} from '../../../source/sources/harbor/format/test-report.js';
import {temporaryFolder} from '../../helpers/bench.js';
import {makePlan} from '../../helpers/runs.js';

function saver(t) {
	const file = path.join(temporaryFolder(t), 'file');
	return text => {
		fs.writeFileSync(file, text);
		return file;
	};
}

test('a reward is one number, or numbers by name, and anything else is refused', t => {
	const saved = saver(t);
	for (const [text, reward] of Object.entries({'1\n': 1, '\u{FEFF} .5\r\n': 0.5, '1e-1': 0.1, '-2': -2})) {
		t.deepEqual(readRewards(saved(text), 'txt'), {reward});
	}

	t.deepEqual(readRewards(saved('{"speed": 3, "reward": true}'), 'json'), {reward: 1, speed: 3});
	t.deepEqual(readRewards(saved('{"accuracy": 0.5}'), 'json'), {reward: 0.5, accuracy: 0.5});
	t.deepEqual(readRewards(saved('{"compiles": 1, "correct": 0}'), 'json'), {compiles: 1, correct: 0});
	for (const text of ['', ' \n', 'nan', 'Infinity', '1e999', '0x1', '0,5', '0\n1', '1 pass', '50%']) {
		t.throws(() => readRewards(saved(text), 'txt'), {message: /^reward.txt must hold one number/}, text);
	}

	for (const text of ['', '{}', '1', '[1]', '{"reward": "1"}', '{"reward": null}', '{"constructor": 1}', '{"a": 1']) {
		t.throws(() => readRewards(saved(text), 'json'), {message: /^reward.json must hold an object/}, text);
	}

	t.throws(() => readRewards(saved('0'.repeat(70_000)), 'txt'), {message: 'reward.txt is larger than 64 KB.'});
});

test('only a test that passed or failed shows that the tests ran', t => {
	const saved = saver(t);
	const failed = JSON.stringify({results: {tests: [{name: 'a', status: 'failed'}]}});
	const progress = (ctrf, output) => readTestReport(saved(ctrf), output).progress;
	t.is(progress('', '\u{1B}[31m==== 1 failed, 2 passed in 0.12s ====\u{1B}[0m'), 'ran');
	t.is(progress(failed, ''), 'ran');
	t.is(progress(failed, '=== 1 error in 0.10s ==='), 'started');
	t.is(progress('', '= no tests ran in 0.01s ='), 'started');
	t.is(progress('{', 'E: 3 failed downloads\nuvx: command not found'), 'unknown');
	t.deepEqual(readTestReport(saved(''), 'FAILED t.py::test_a - no').outcomes, [
		{name: 't.py::test_a', outcome: 'failed'},
	]);
});

test('what a grader lacked is read from its output, and what it installs from its script', t => {
	const lines = {
		cv2: "E   ModuleNotFoundError: No module named 'cv2.data'",
		'@scope/kit': "Error: Cannot find module '@scope/kit'",
		jq: '/tests/test.sh: line 3: jq: command not found',
		ffprobe: "FileNotFoundError: [Errno 2] No such file or directory: 'ffprobe'",
		'libGL.so.1': 'ImportError: libGL.so.1: cannot open shared object file: No such file or directory',
		lxml: "SKIPPED [1] t.py:3: could not import 'lxml': No module named 'lxml'",
	};
	for (const [name, line] of Object.entries(lines)) {
		t.deepEqual(lackingIn(line, false), [name]);
	}

	t.deepEqual(lackingIn(Object.values(lines).join('\n'), true), ['lxml']);
	t.deepEqual(lackingIn("No such file or directory: '/app/out.csv'\nCannot find module './mine'", false), []);
	const words = installWordsOf(
		'# pip install six\nuvx \\\n  --with Pandas==2.1 \\\n  pytest\napt install python3-yaml && python -m solution',
	);
	t.deepEqual(
		['pandas', 'yaml', 'six', 'solution'].filter(name => isAmong(name, words)),
		['pandas', 'yaml'],
	);
	t.deepEqual(installWordsOf('pytest /tests'), []);
});

test("a request that the agent's service failed is no failed download", t => {
	t.true(showsFailedDownload('ok\n  0%\rcurl: (6) Could not resolve host: example.com'));
	t.true(showsFailedDownload('error: Failed to fetch: `https://example.com/simple/`'));
	t.true(showsFailedDownload("fatal: unable to access 'https://example.com/': Could not resolve host: example.com"));
	t.true(showsFailedDownload("wget: unable to resolve host address 'example.com'"));
	t.true(showsFailedDownload('E   socket.gaierror: [Errno -3] Temporary failure in name resolution'));
	t.true(showsFailedDownload('Error: getaddrinfo EAI_AGAIN example.com'));
	t.false(showsFailedDownload('sudo: unable to resolve host box: Temporary failure in name resolution'));
	t.false(showsFailedDownload('curl: (7) Failed to connect to localhost port 80\nTypeError: Failed to fetch\n  at a'));
});

test('a reward outside its range drops the range, so that no bound rests on it', t => {
	const reward = {name: 'reward', type: 'number', objective: 'maximize', range: [0, 1]};
	const plan = makePlan({measures: [reward]});
	t.is(withRewards(plan, {reward: 1}), plan);
	t.deepEqual(withRewards(plan, {reward: 7, speed: 2}).measures, [
		{...reward, range: undefined},
		{name: 'speed', type: 'number', objective: 'maximize'},
	]);
});

test('a few rewards that are all 1 do not look certain', t => {
	const summaryOf = (measure, values) =>
		summarizeMeasure(
			measure,
			values.map(value => ({values: [value], unscored: 0})),
		);
	const reward = {type: 'number', range: [0, 1], mayBeRate: true};
	t.deepEqual(summaryOf(reward, [1, 1, 1]).interval, summaryOf({type: 'boolean'}, [true, true, true]).interval);
	t.true(summaryOf(reward, [1, 1, 1]).interval[0] < 0.5);
	t.deepEqual(summaryOf(reward, [1, 0.5, 1]), summaryOf({...reward, mayBeRate: false}, [1, 0.5, 1]));
});
