import test from 'ava';
import {environmentFor, nodeAgent, sandboxFlags} from '../../helpers/agents.js';
import {makeBench, outcomes} from '../../helpers/bench.js';
import {watchLeftovers} from '../../helpers/faults.js';
import {listPrice, sameUsd, startProvider} from '../../helpers/provider.js';
import {listProcesses, uniqueSleep} from '../../helpers/wait.js';

for (const [sandbox, flags] of Object.entries({
	'the best sandbox': sandboxFlags,
	'no sandbox': ['--sandbox', 'none'],
})) {
	test(`an agent's process that ignores SIGTERM and keeps calling and writing is dead before grading, and its tokens are the server's (${sandbox})`, async t => {
		const name = uniqueSleep();
		const provider = await startProvider(t);
		const bench = makeBench(t, {
			config: `{prices: {m: ${JSON.stringify(listPrice)}}}`,
			env: environmentFor(provider),
			files: {
				'calls.js': nodeAgent(
					"process.on('SIGTERM', () => {}); for (;;) require('fs').appendFileSync('log', await say() + '\\n');",
				),
			},
			tests: `import {execSync} from 'node:child_process';
				it('task', async ({agent, workspace}) => {
					await agent.request('go');
					const isAlive = execSync('ps -A -ww -o args=').toString().includes('${name}');
					const {output} = await workspace.tests.run({command: 'wc -c < log'});
					observe('ok', !isAlive && Number(output) === (await workspace.read('log')).length);
				});`,
		});
		bench.write({
			'agent.sh': `#!/bin/sh\ntouch log; "$1" ${name} &\nuntil [ $(wc -l < log) -ge 3 ]; do sleep 0.02; done\n`,
		});
		const result = await bench.run('--agent', './agent.sh ./calls.js', ...flags);
		t.deepEqual(outcomes(result), {task: {ok: true}});
		t.true(provider.bill.calls >= 3);
		t.deepEqual([result.tokens, result.unsettledUsd], [{input: provider.bill.input, output: provider.bill.output}, 0]);
		t.true(sameUsd(result.costUsd, provider.bill.usd));
	});

	test(`a detached grandchild that loops on stdout holds up neither a command nor a tool call, and is gone afterwards (${sandbox})`, async t => {
		const name = uniqueSleep();
		const loop = `trap '' TERM HUP PIPE; while :; do echo again; touch looping; sleep 0.02; done # ${name}`;
		const bench = makeBench(t, {
			config:
				"{matrix: {agent: [Agent(), Command('sh detach.sh')]}, model: Mock([run('sh detach.sh')]), timeout: '60s'}",
			tests:
				"it('task', async ({agent, workspace}) => { await agent.request('go'); observe('ok', await workspace.exists('looping')); });",
			files: {
				'workspace/detach.sh': 'node detach.cjs; until [ -e looping ]; do sleep 0.02; done',
				'workspace/detach.cjs': `require('child_process').spawn('sh', ['-c', ${JSON.stringify(loop)}], {detached: true, stdio: 'inherit'}).unref();`,
			},
		});
		const nothingLeft = watchLeftovers(bench);
		const {trials} = await bench.run(...flags);
		t.deepEqual(
			trials.map(({fault, observations}) => fault ?? observations),
			[{ok: true}, {ok: true}],
		);
		t.deepEqual(
			listProcesses().filter(({command}) => command.includes(name)),
			[],
		);
		await nothingLeft();
	});
}
