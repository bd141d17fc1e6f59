import path from 'node:path';
import test from 'ava';
import {findTasks} from '../../../source/sources/harbor/find-tasks.js';
import {readSet} from '../../../source/sources/harbor/read-set.js';
import {hashOfTask} from '../../../source/sources/harbor/read-task.js';
import {temporaryFolder, writeFiles} from '../../helpers/bench.js';
import {fromHost, setFiles} from '../../helpers/harbor.js';

function setOf(t, tasks, files = {}) {
	const root = temporaryFolder(t);
	writeFiles(root, {...setFiles(tasks), ...files});
	return {root, read: (overrides = {}, host = {}) => readSet(findTasks(root), overrides, host)};
}

test('what is not run, or not recognised, is refused by name, and the rest load', t => {
	const cases = {
		compose: [{files: {'environment/docker-compose.yaml': ''}}, /needs Docker Compose/],
		steps: [{toml: '[[steps]]\nname = "a"'}, /needs several steps/],
		two: [{environment: 'gpus = 1\nos = "Windows"'}, /needs a GPU and the system "Windows"/],
		apart: [{toml: '[verifier.environment]'}, /a container of its own for the grader/],
		hosts: [{environment: 'network_mode = "allowlist"'}, /a list of allowed hosts/],
		phases: [{toml: '[agent]\nnetwork_mode = "no-network"'}, /changes between phases/],
		unknown: [{environment: 'memory_gb = 1'}, /^task.toml: environment.memory_gb: there is no such option/],
		newer: [{toml: 'schema_version = "2.0"'}, /schema_version: expected a version that begins with 1/],
		syntax: [{toml: '\nx = '}, /^task.toml:2:\d+: /],
		negative: [{toml: '[agent]\ntimeout_sec = -1'}, /agent.timeout_sec: expected/],
		memory: [{environment: 'memory = "1G"\nmemory_mb = 5'}, /disagree/],
		blank: [{instruction: '# canary\n\n'}, /instruction.md is empty/],
		large: [{instruction: 'x'.repeat(1_100_000)}, /larger than 1 MB/],
		reader: [{files: {'tests/a.py': 'open("/logs/agent/codex.txt")'}}, /grader reads \/logs\/agent\/codex.txt/],
		unset: [{environment: `env = {A = ${fromHost('NOT_SET')}}`}, /variable NOT_SET, which is not set/],
	};
	const tasks = Object.fromEntries(Object.entries(cases).map(([id, [options]]) => [id, options]));
	const fine = {
		environment: 'gpus = 0',
		instruction: 'Write /logs/agent/trajectory.json.',
		grader: '# Not /logs/agent/oracle.txt\ncat /logs/agent/trajectory.json /logs/agent/answer.txt',
	};
	const {read} = setOf(t, {...tasks, 'nested/fine': fine}, {'tasks/old/task.yaml': ''});
	const {tasks: loaded, refused} = read();
	const reasons = Object.fromEntries(refused.map(({id, reason}) => [id, reason]));
	t.deepEqual(
		loaded.map(({id}) => id),
		['nested/fine'],
	);
	t.regex(reasons.old, /harbor task migrate/);
	for (const [id, [, reason]] of Object.entries(cases)) {
		t.regex(reasons[id], reason, id);
	}

	t.deepEqual(read({tasks: ['fine']}).refused, []);
	t.throws(() => read({tasks: ['fine', 'steps']}), {message: /^"steps" is refused. It needs several steps/});
});

test('a task is read with the defaults of Harbor, however its files were saved', t => {
	const {read} = setOf(t, {
		a: {
			toml: '\u{FEFF}version = "1.0"\r\n[metadata]\r\ntags = ["x", 1]\r\n[agent]\r\ntimeout_sec = 1.5\r\nuser = 1000\r\n',
			environment: 'memory = "2G"\nallow_internet = false\nnetwork_mode = "public"',
			instruction: '\u{FEFF}<!-- CANARY 7 -->\r\n# canary\r\n\r\n# Title\r\nA canary sings.',
		},
	});
	t.like(read().tasks[0], {
		tags: ['x'],
		rules: {
			instruction: '# Title\nA canary sings.',
			hasNetwork: true,
			agent: {user: '1000', timeoutMs: 1500},
			grader: {timeoutMs: 600_000},
		},
		container: {limits: {memoryBytes: 2 * 1024 ** 3}},
	});
});

test("a task gets one of the user's secrets only by name, and it stays out of the hash", t => {
	const {read} = setOf(t, {a: {toml: `[verifier.env]\nK = ${fromHost('JUDGE_API_KEY:-none')}`}});
	const allowed = value => read({}, {JUDGE_API_KEY: value, TRIALGRID_TASK_SECRETS: 'OTHER,JUDGE_API_KEY'}).tasks[0];
	t.throws(() => read({}, {JUDGE_API_KEY: 'sk-0123456789abcdef'}), {message: /TRIALGRID_TASK_SECRETS=JUDGE_API_KEY/});
	t.deepEqual(allowed('sk-0123456789abcdef').variables.grader.values, {K: 'sk-0123456789abcdef'});
	t.is(hashOfTask(allowed('sk-0123456789abcdef')), hashOfTask(allowed('sk-fedcba9876543210')));
});

test("a task's hash follows what can change its score, alone or in a set", t => {
	const {root, read} = setOf(t, {a: {}, b: {}});
	const hashes = () => read().tasks.map(task => hashOfTask(task));
	const [first, second] = hashes();
	t.is(hashOfTask(readSet(findTasks(path.join(root, 'tasks/a')), {}, {}).tasks[0]), first);
	writeFiles(root, setFiles({a: {toml: '# A comment\n[metadata]\ndifficulty = "hard"', files: {'README.md': 'Hi'}}}));
	t.deepEqual(hashes(), [first, second]);
	const seen = new Set([first]);
	const edits = [{instruction: 'x'}, {grader: 'x'}, {solution: 'x'}, {environment: 'allow_internet = false'}];
	for (const edit of [...edits, {files: {'environment/given': 'x'}}]) {
		writeFiles(root, setFiles({a: edit}));
		seen.add(hashes()[0]);
	}

	t.deepEqual([seen.size, hashes()[1]], [6, second]);
});
