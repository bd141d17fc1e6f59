import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {cli, outcomes, temporaryFolder} from '../../../helpers/bench.js';
import {containersOf, docker, dockerEnvironment, images} from '../../../helpers/docker.js';
import {startRun, startWorker} from '../../../helpers/fleet.js';
import {fromHost, graderOf, harborBench, obeying} from '../../../helpers/harbor.js';
import {startRedis} from '../../../helpers/redis.js';
import {protocolText} from '../../../helpers/study.js';
import {countProcesses, uniqueSleep, until} from '../../../helpers/wait.js';

test("a task's users, folder, variables, files and health check are honoured, and a refusal is on record", async t => {
	const bench = harborBench(
		t,
		{
			settings: {
				toml: `[agent]\nuser = "nobody"\n[verifier]\nuser = 1\nenv = {KEY = ${fromHost('UNSET:-fallback')}}`,
				environment: `workdir = "/tmp"\nallow_internet = false\nenv = {COLOUR = ${fromHost('SHADE')}}`,
				instruction: '<!-- canary 1 -->\n\necho $(id -un) $PWD $COLOUR $KEY $(cat given) $(ls /tests /solution) > seen',
				grader: graderOf('[ "$(cat seen), $(id -u) $KEY" = "nobody /tmp teal hello, 1 fallback" ]'),
				files: {'environment/given': 'hello'},
			},
			healthy: {
				dockerfile: String.raw`ENTRYPOINT ["sh", "-c", "(sleep 1; touch /ready) & exec \"$@\"", "sh"]`,
				environment: 'healthcheck = {command = "test -e /ready", interval_sec = 0.1, retries = 200}',
				instruction: 'cp /ready /done',
			},
			sick: {environment: 'storage_mb = 100\nhealthcheck = {command = "false", interval_sec = 0}'},
			ghost: {toml: '[verifier]\nuser = "ghost"'},
			gpu: {environment: 'gpus = 1'},
		},
		{env: {SHADE: 'teal'}},
	);
	const result = await bench.run(...obeying);
	const unstarted = 'boot/harness';
	t.deepEqual(outcomes(result), {settings: {reward: 1}, healthy: {reward: 1}, sick: unstarted, ghost: unstarted});
	t.deepEqual(result.harbor.refused, [{id: 'gpu', reason: 'It needs a GPU, which trialgrid does not run.'}]);
	const {stdout} = await bench.cli('result');
	t.regex(stdout, /No score covers the 1 refused, and the network is open in 3 of 4 tasks/);
	t.regex(stdout.replaceAll(/\s+/g, ' '), /In 4 tasks the agent had 10:00/);
	t.regex(result.stderr, /In 4 tasks with no timeout[^]*storage limit of 1 task/);
});

test("an ENTRYPOINT does its work before the agent begins, and the image's /tests is kept exactly", async t => {
	const entering = work => `ENTRYPOINT ${JSON.stringify(['sh', '-ec', `${work}; exec "$@"`, 'sh'])}`;
	const bench = harborBench(t, {
		slow: {dockerfile: entering('date > /logs/agent/up; sleep 0.5; touch /ready'), instruction: 'cp /ready /done'},
		service: {dockerfile: entering('{ sleep 0.2; touch /ready; sleep 600; } & :'), instruction: 'cp /ready /done'},
		failing: {dockerfile: entering('sleep 0.3; false')},
		owned: {
			dockerfile: 'RUN mkdir -p /tests/own; ln -s own /tests/link; chown nobody /tests/own; chmod 1777 /tests',
			toml: '[verifier]\nuser = "nobody"',
			instruction: 'rm /tests/link; touch /tests/own/planted',
			grader: graderOf('touch /tests/new /tests/link/new && [ ! -e /tests/own/planted ]'),
		},
		volumes: {
			dockerfile: 'VOLUME /tests /logs/verifier',
			instruction: 'touch /tests/planted',
			grader: graderOf('cat /dev/stdin && [ ! -e /tests/planted ]'),
		},
	});
	const one = {reward: 1};
	t.deepEqual(outcomes(await bench.run(...obeying)), {
		slow: one,
		service: one,
		failing: 'boot/harness',
		owned: one,
		volumes: one,
	});
});

test('a reference that lacked the network or the time leaves its task unchecked, and not broken', async t => {
	const offline = 'echo "curl: (6) Could not resolve host: example.com"';
	const grader = `echo 1 failed in 1s\n${graderOf('[ -e /done ]')}`;
	const bench = harborBench(t, {
		offline: {grader, solution: offline},
		harmless: {grader, solution: `${offline}; touch /done`},
		closed: {grader, solution: offline, environment: 'allow_internet = false'},
		'slow-solution': {grader, solution: 'sleep 600', toml: '[agent]\ntimeout_sec = 1'},
		'slow-grader': {grader: 'sleep 600', toml: '[verifier]\ntimeout_sec = 0.2'},
	});
	const {tasks} = await bench.run('--reference');
	t.deepEqual(Object.fromEntries(tasks.map(({id, check}) => [id, check.verdict])), {
		offline: 'unchecked',
		harmless: 'sound',
		closed: 'broken',
		'slow-solution': 'unchecked',
		'slow-grader': 'unchecked',
	});
});

test('a run that was stopped resumes, unless one of its own tasks has changed', async t => {
	const bench = harborBench(t, {one: {}, other: {}});
	await bench.run(...obeying, '--task', 'one');
	bench.write({'tasks/other/instruction.md': 'true'});
	const resumed = await bench.run('--resume', '--trials', '2');
	t.deepEqual([bench.runs().length, resumed.cells[0].measures.reward.n], [1, 2]);
	bench.write({'tasks/one/tests/more.txt': 'more'});
	t.regex((await bench.cli('run', '--resume', '--trials', '3')).stderr, /cannot be resumed[\s\S]*one/);
});

test('a task whose image fails is left unscored, the others run, and a resume makes up for it', async t => {
	const base = `trialgrid-test/base:${randomUUID()}`;
	docker('tag', images.busybox, base);
	t.teardown(() => docker('rmi', base));
	const files = {'environment/Dockerfile': `FROM ${base}\nRUN test -e /bin/bash`};
	const bench = harborBench(t, {fine: {}, unbuilt: {dockerfile: '', files}});
	const first = await bench.run(...obeying);
	t.deepEqual(outcomes(first), {fine: {reward: 1}, unbuilt: 'boot/harness'});
	t.like(first.cells[0].measures.reward, {missing: 1, bounds: [0.5, 1]});
	t.regex(first.stderr, /no image for "unbuilt"[^]*Dockerfile failed/);
	t.not(first.exitCode, 0);
	t.regex((await bench.cli('result')).stdout, /unbuilt +Its image could not be/);

	docker('tag', images.debian, base);
	const second = await bench.run('--resume');
	t.deepEqual([outcomes(second), bench.runs().length], [{fine: {reward: 1}, unbuilt: {reward: 1}}, 1]);
	t.deepEqual([typeof second.tasks[1].imageDigest, second.tasks[1].imageProblem], ['string', undefined]);
	const listed = JSON.parse((await bench.cli('list', '--json')).stdout);
	t.is(listed.tasks[1].imageDigest, second.tasks[1].imageDigest);

	docker('tag', images.busybox, base);
	t.regex((await bench.cli('run', '--resume', '--trials', '2')).stderr, /cannot be resumed[^]*"unbuilt" has no image/);
});

test('an aborted trial keeps what its agent had changed, which can be checked out', async t => {
	const sleep = uniqueSleep();
	const bench = harborBench(t, {slow: {instruction: `echo work | tee /made >> /etc/issue; ${sleep}; true`}});
	const running = bench.run(...obeying);
	await until(() => countProcesses(sleep) === 1);
	t.is((await bench.cli('abort', 'c1t1a1')).exitCode, 0);
	t.deepEqual(outcomes(await running), {slow: 'cancelled/person'});
	t.regex(bench.stored(), /^--- a\/etc\/issue$[^]*^\+work$/m);
	t.deepEqual([containersOf(bench), countProcesses(sleep)], [[], 0]);
	const folder = path.join(temporaryFolder(t), 'out');
	t.regex((await bench.cli('checkout', 'c1t1a1', folder)).stderr, /only the files that changed/);
	t.is(fs.readFileSync(path.join(folder, 'made'), 'utf8'), 'work\n');
});

test('a worker on another machine stops and grades an agent whose time is up', async t => {
	const redis = await startRedis(t);
	const bench = harborBench(t, {slow: {toml: '[agent]\ntimeout_sec = 3', instruction: 'touch /done; sleep 600'}});
	await startWorker(t, redis, 'far', {env: dockerEnvironment()});
	const result = await startRun(t, bench, redis, ...obeying).result();
	t.deepEqual([outcomes(result), result.trials[0].stopReason], [{slow: {reward: 1}}, 'timeout']);
});

test('a study of Harbor tasks is frozen, and decides', async t => {
	const protocol = protocolText({
		sample: '{classes: {easy: 2}, attempts: 1}',
		metric: "'reward'",
		evidence: '',
		stopRules: '[]',
		acceptance: "[{count: 'reward', atLeast: 2, of: 2}]",
	});
	const task = {toml: '[metadata]\ndifficulty = "easy"\n[agent]\ntimeout_sec = 600'};
	const config = `{harbor: './tasks', model: Mock(({prompt, result}) => result ?? run(prompt)), ${protocol}}`;
	const bench = harborBench(t, {one: task, two: task}, {config, schema: '{}'});
	t.like(await bench.cli('freeze'), {exitCode: 0, stderr: ''});
	t.like(await bench.run('--confirmatory'), {exitCode: 0, study: {decision: 'accept'}});
});

test("the container template's tasks are sound, and tell its subjects apart", async t => {
	const root = path.join(temporaryFolder(t), 'made');
	await cli(['init', root, '--template', 'container']);
	for (const task of fs.readdirSync(path.join(root, 'tasks'))) {
		const file = path.join(root, 'tasks', task, 'environment/Dockerfile');
		fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('debian:12-slim', images.debian));
	}

	const run = async (...flags: string[]) =>
		JSON.parse((await cli(['run', root, '--json', ...flags], {env: dockerEnvironment()})).stdout);
	const {tasks} = await run('--reference');
	t.deepEqual(
		tasks.map(({check}) => check.verdict),
		['sound', 'sound', 'sound'],
	);
	const {cells} = await run();
	t.like(cells[0].measures, {reward: {mean: 1, n: 3}});
	t.like(cells[1].measures, {reward: {mean: 0, n: 3}, spaces: {mean: 1}, hidden: {mean: 0}});
});
