import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import test from 'ava';
import {environmentFor, keepsReply, nodeAgent, replyOf} from '../../../../helpers/agents.js';
import {configFile, outcomes, temporaryFolder, writeFiles} from '../../../../helpers/bench.js';
import {containerBench, containersOf, docker, dockerProgram, images} from '../../../../helpers/docker.js';
import {startProvider} from '../../../../helpers/provider.js';
import {countProcesses, uniqueSleep, until} from '../../../../helpers/wait.js';

const obedient = 'model: Mock(({prompt, result}) => result ?? run(prompt))';
const inImage = (image, more = '') => `workspace: {image: '${image}', ${more}}`;

test('a script of Node calls its model from an image with no glibc, and its work is graded and kept', async t => {
	const provider = await startProvider(t, () => ({text: 'fixed'}));
	const bench = containerBench(t, {
		config: `{agent: 'node ./agent.js', ${inImage(images.busybox, "retain: 'always'")}}`,
		env: environmentFor(provider),
		files: {'agent.js': nodeAgent("require('fs').writeFileSync('note', await say());"), 'workspace/note': 'broken\n'},
		tests: `it('task', async ({agent, workspace}) => {
			await agent.request('go');
			observe('ok', await workspace.tests.pass({command: 'test ! -e /lib && grep -q fixed note'}));
		});`,
	});
	const result = await bench.run();
	t.like(result, {run: {sandbox: 'docker'}, trials: [{fault: null, observations: {ok: true}}]});
	t.deepEqual(result.tokens, {input: provider.bill.input, output: provider.bill.output});
	t.regex(bench.stored(), /-broken\n\+fixed/);
	t.deepEqual([containersOf(bench), fs.readdirSync(bench.temporary)], [[], []]);
});

test('the kit can take its Node from an image, as it must on a Mac', async t => {
	const name = `trialgrid-test/node:${randomUUID()}`;
	const context = temporaryFolder(t);
	fs.copyFileSync(process.execPath, path.join(context, 'node'));
	writeFiles(context, {Dockerfile: `FROM ${images.debian}\nCOPY node /usr/local/bin/`});
	docker('build', '--quiet', '--tag', name, context);
	t.teardown(() => docker('rmi', name));
	const bench = containerBench(t, {
		config: `{agent: 'node -p 6*7', ${inImage(images.busybox)}}`,
		tests: keepsReply(),
		env: {TRIALGRID_KIT_IMAGE: name},
	});
	const first = await bench.run();
	t.is(replyOf(bench, first.trials[0]).text, '42\n');
	t.regex(first.stderr, /Making the kit/);
	t.notRegex((await bench.run()).stderr, /kit/);
});

test("an image is built once, without the bench's secrets, and the hashes follow it and its base", async t => {
	const base = `trialgrid-test/base:${randomUUID()}`;
	docker('tag', images.busybox, base);
	t.teardown(() => docker('rmi', base));
	const bench = containerBench(t, {
		config: `{${obedient}, trials: 2, workspace: {dockerfile: './Dockerfile'}}`,
		files: {Dockerfile: `FROM ${base}\nCOPY . /copied`, tool: randomUUID(), 'fixtures/answer': 'x', '.env': 'A=b'},
		tests: `it('built', async ({agent}) => { await agent.request('ls -A /copied'); observe('ok', true); });
			it('named', {workspace: {image: '${base}'}}, () => { observe('ok', true); });`,
	});
	const builds = ({stderr}) => /Building/.test(stderr);
	const hashes = () => bench.events()[0].plan.tasks.map(({hash}) => hash);
	t.false(builds(await bench.cli('list')));
	t.false(builds(await bench.run('--task', 'named')));
	t.true(builds(await bench.run()));
	t.regex(bench.toolResults()[0], /^Dockerfile\n(?:.*\n)*tool\n/);
	t.notRegex(bench.toolResults()[0], /fixtures|tests|\.env|\.bench|config/);
	const first = hashes();
	t.false(builds(await bench.run('--trials', '1')));
	t.deepEqual(hashes(), first);

	docker('tag', images.debian, base);
	t.true(builds(await bench.run('--trials', '1')));
	t.true(hashes().every(hash => !first.includes(hash)));
});

test('limits hold, and only the tasks that name an image get a container', async t => {
	const limits = "limits: {memory: '128MB', cpus: 0.5, processes: 40}";
	const probes = {
		memory: "node -e 'const held = []; while (held.length < 40) held.push(Buffer.alloc(1e7, 1))'",
		processes: "sh -c 'for n in $(seq 60); do sleep 3 & done'",
		cpus: 'cat /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us | grep -v ^50000',
	};
	const groups = {limited: inImage(images.busybox, limits), free: inImage(images.busybox)};
	const probing = Object.entries(groups).flatMap(([group, options]) =>
		Object.entries(probes).map(
			([name, probe]) => `it('${group} ${name}', {${options}}, async ({agent}) => {
				observe('ok', (await agent.request(${JSON.stringify(probe)})).text.endsWith('[exit code 0]'));
			});`,
		),
	);
	const plain = `it('plain', async ({workspace}) => { observe('ok', (await workspace.exec('git --version')).exitCode === 0); });`;
	const bench = containerBench(t, {config: `{${obedient}}`, tests: [...probing, plain].join('\n')});
	const result = await bench.run();
	t.deepEqual(
		Object.entries(outcomes(result)).map(([task, {ok}]) => `${task} ${ok}`),
		[
			...Object.keys(probes).map(name => `limited ${name} false`),
			...Object.keys(probes).map(name => `free ${name} true`),
			'plain true',
		],
	);
	t.notRegex(result.stderr, /not hold/);
});

test('a run says so when a limit cannot hold', async t => {
	const programs = temporaryFolder(t);
	// It takes a memory limit and ignores it, as rootless Podman does on some machines.
	const forgetful = `#!/bin/sh\nfor word; do shift; case $word in --memory*) ;; *) set -- "$@" "$word" ;; esac; done\nexec ${dockerProgram()} "$@"\n`;
	writeFiles(programs, {docker: forgetful});
	const bench = containerBench(t, {
		config: `{${obedient}, workspace: {limits: {memory: '1GB', cpus: 999}}}`,
		env: {PATH: `${programs}:${process.env.PATH}`},
	});
	const inContainer = await bench.run('--sandbox', 'docker');
	t.deepEqual(outcomes(inContainer), {task: {ok: true}});
	t.regex(inContainer.stderr, /The memory limit does not hold[^]*more CPUs than/);
	t.notRegex(inContainer.stderr, /CPU limit does not hold/);
	t.regex((await bench.run()).stderr, /do not hold outside a container/);
});

test("a container's start is not on the agent's clock", async t => {
	const programs = temporaryFolder(t);
	const slow = `#!/bin/sh\ncase "$*" in run*/command/home*) sleep 4 ;; esac\nexec ${dockerProgram()} "$@"\n`;
	writeFiles(programs, {docker: slow});
	const bench = containerBench(t, {
		config: `{agent: 'true', timeout: '4s', ${inImage(images.debian)}}`,
		env: {PATH: `${programs}:${process.env.PATH}`},
	});
	const {trials} = await bench.run();
	t.is(trials[0].fault, null);
	t.true(trials[0].phases.setupMs >= 3900);
});

test('what cannot work is refused before any trial, with its cause', async t => {
	const bench = containerBench(t, {
		files: {'image/Dockerfile': `FROM ${images.busybox}\nRUN echo no such tool; false`},
	});
	const refusal = async (workspace, ...flags: string[]) => {
		bench.write({'bench.config.ts': configFile(`{${obedient}, workspace: ${workspace}}`)});
		const {exitCode, stderr} = await bench.cli('run', ...flags);
		t.is(exitCode, 2, stderr);
		return stderr;
	};

	const named = `{image: '${images.busybox}'}`;
	t.regex(await refusal("{dockerfile: 'image/Dockerfile'}"), /Building image\/Dockerfile failed:[^]*no such tool/);
	t.regex(await refusal("{dockerfile: 'Nowhere'}"), /bench\.config\.ts[^]*no Dockerfile at Nowhere/);
	t.regex(await refusal("{image: 'a', dockerfile: 'image/Dockerfile'}"), /both "image" and "dockerfile"/);
	t.regex(await refusal("{image: '--privileged'}"), /workspace\.image/);
	t.regex(await refusal('{limits: {memory: 2048}}'), /workspace\.limits\.memory.*a size with its unit/);
	t.regex(await refusal(named, '--sandbox', 'bwrap'), /names an image, so it cannot run with --sandbox bwrap/);
	bench.env.DOCKER_HOST = `unix://${bench.temporary}/no-daemon`;
	t.regex(await refusal(named), /needs Docker or Podman: .*no-daemon/);
	t.is((await bench.cli('list')).exitCode, 0);
	t.deepEqual(bench.runs(), []);
});

test('a container that is killed from outside is a fault, whichever agent was in it', async t => {
	for (const subject of [sleep => `agent: 'echo work > made; ${sleep}'`, sleep => `model: Mock([run('${sleep}')])`]) {
		const sleep = uniqueSleep();
		const bench = containerBench(t, {config: `{${subject(sleep)}, ${inImage(images.debian)}}`});
		const running = bench.run();
		await until(() => countProcesses(sleep) === 1);
		docker('kill', containersOf(bench)[0].split(' ')[0]);
		t.deepEqual(outcomes(await running), {task: 'process/harness'});
	}
});

const graded = `it('task', async ({agent, workspace}) => {
	await agent.request('go');
	observe('ok', await workspace.tests.pass({command: 'grep -q work made'}));
});`;

test("the tests' container starts with the agent's, and losing it costs the trial nothing", async t => {
	const sleep = uniqueSleep();
	const config = `{agent: 'echo work > made; ${sleep}; true', ${inImage(images.debian)}}`;
	const bench = containerBench(t, {config, tests: graded});
	const running = bench.run();
	await until(() => countProcesses(sleep) === 1);
	const named = part =>
		containersOf(bench)
			.find(line => line.includes(part))
			?.split(' ')[0];
	await until(() => named('/grading-'));
	docker('rm', '--force', named('/grading-'));
	docker('exec', '--detach', named('/command/'), 'sh', '-c', 'kill $(pidof sleep)');
	t.deepEqual(outcomes(await running), {task: {ok: true}});
	t.deepEqual(containersOf(bench), []);
});

test("the tests' container is removed when no test is run, and its start takes nothing off the agent's time", async t => {
	const programs = temporaryFolder(t);
	const slow = `#!/bin/sh\ncase "$*" in run*/[0-9]/grading-*/home*) sleep 3 ;; esac\nexec ${dockerProgram()} "$@"\n`;
	writeFiles(programs, {docker: slow});
	const bench = containerBench(t, {
		config: `{agent: 'sleep 1', ${inImage(images.debian)}}`,
		env: {PATH: `${programs}:${process.env.PATH}`},
		tests: graded.replace('await workspace.tests', "await workspace.exists('made') && await workspace.tests"),
	});
	const result = await bench.run();
	t.deepEqual(outcomes(result), {task: {ok: false}});
	t.true(result.trials[0].phases.agentMs >= 1000);
	t.deepEqual([containersOf(bench), fs.readdirSync(bench.temporary)], [[], []]);
});

test('an MCP server works in an image that has neither Node nor bash', async t => {
	const server = `require('readline').createInterface(process.stdin).on('line', line => {
		const {id, method, params} = JSON.parse(line);
		const result = {
			initialize: {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: 's', version: '1'}},
			'tools/list': {tools: [{name: 'where', inputSchema: {type: 'object'}}]},
			'tools/call': {content: [{type: 'text', text: process.execPath}]},
		}[method];
		if (result) console.log(JSON.stringify({jsonrpc: '2.0', id, result}));
	});`;
	const bench = containerBench(t, {
		config: `{
			agent: Agent({mcp: {own: {command: 'node', args: ['servers/own.cjs']}}}),
			model: Mock([callTool('where', {}), 'Done.']),
			${inImage(images.busybox)},
		}`,
		files: {'servers/own.cjs': server},
	});
	t.deepEqual(outcomes(await bench.run()), {task: {ok: true}});
	t.deepEqual(bench.toolResults(), ['/.trialgrid/bin/node']);
});

/** The agent freezes the process that would see its input close, so its container cannot end by itself. */
async function startFrozen(t, timeout) {
	const sleep = uniqueSleep();
	const agent = `echo work > made; kill -STOP $PPID; ${sleep}; true`;
	const bench = containerBench(t, {config: `{agent: '${agent}', timeout: '${timeout}', ${inImage(images.debian)}}`});
	const running = bench.cli('run', '--json');
	await until(() => countProcesses(sleep) === 1);
	t.is(containersOf(bench).length, 1);
	return {bench, running, left: () => [containersOf(bench), countProcesses(sleep), fs.readdirSync(bench.temporary)]};
}

test('nothing is left of a frozen container after a timeout, and its diff is kept', async t => {
	const {bench, running, left} = await startFrozen(t, '8s');
	t.deepEqual(outcomes(JSON.parse((await running).stdout)), {task: 'timeout/subject'});
	t.regex(bench.stored(), /\+work/);
	t.deepEqual(left(), [[], 0, []]);
});

test('nothing is left of a frozen container after SIGKILL', async t => {
	const {bench, running, left} = await startFrozen(t, '1h');
	running.kill('SIGKILL');
	await until(() => fs.readdirSync(bench.temporary).length === 0);
	t.deepEqual(left(), [[], 0, []]);
});
