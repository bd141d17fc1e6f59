import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {sandboxFlags} from '../helpers/agents.js';
import {askOnce, makeBench, outcomes} from '../helpers/bench.js';
import {startProvider} from '../helpers/provider.js';
import {until} from '../helpers/wait.js';

// One call hangs, and the others are answered only once it has arrived.
async function setUp(t, tests) {
	let arrived;
	const hasArrived = new Promise(resolve => {
		arrived = resolve;
	});
	const provider = await startProvider(t, async ({raw}) => {
		if (raw.includes('Take your time')) {
			arrived();
			return {hang: true};
		}

		await hasArrived;
		return {text: 'Yes'};
	});
	return makeBench(t, {config: provider.config(''), tests: `const grader = judge(OpenAI({model: 'm', baseUrl: '${provider.baseUrl}'}));\n${tests}`});
}

test('a call that a test leaves in flight is cut off and booked, and the run ends', async t => {
	const bench = await setUp(t, `it('task', async () => {
		void grader.ask('Take your time');
		observe('ok', await grader.passes('Right?'));
	});`);
	t.deepEqual(outcomes(await bench.run(...sandboxFlags)), {task: {ok: true}});
	t.deepEqual(bench.events().filter(({type}) => type === 'call-settled').map(({outcome}) => outcome), ['counted', 'cut-off']);
});

test('a call that is cut off with one leg of a reference check does not fail the check', async t => {
	const bench = await setUp(t, `it('task', {reference: 'printf right > answer'}, async ({agent, workspace}) => {
		await agent.request('go');
		if ((await workspace.changed()).length === 0) {
			void grader.ask('Take your time');
			await grader.passes('Right?');
			throw new Error('Nothing was done.');
		}

		observe('ok', true);
	});`);
	t.like(await bench.run('--reference', ...sandboxFlags), {exitCode: 0, tasks: [{check: {verdict: 'sound'}}]});
});

test('a call is counted though its test then loops for ever', async t => {
	const provider = await startProvider(t, () => ({text: 'Yes', input: 50, output: 7}));
	const bench = makeBench(t, {
		config: provider.config(''),
		tests: `
		it('task', async ({agent}) => {
			void agent.request('go');
			await new Promise(resolve => setImmediate(resolve));
			while (true) {}
		});`,
	});
	const running = bench.run(...sandboxFlags);
	await until(() => bench.count('call-settled') === 1);
	await bench.cli('abort', 'c1t1a1');
	t.like((await running).trials[0], {fault: {kind: 'cancelled'}, physics: {tokens: {input: 50, output: 7}}});
});

test('a call that outlives its test neither ends the next trial nor spends as it', async t => {
	const bench = await setUp(t, `it('leaves one', async () => {
		void grader.ask('Take your time').catch(() => grader.ask('A fallback'));
		observe('ok', await grader.passes('Right?'));
	});
	it('next', async () => observe('ok', await grader.passes('Right?')));`);
	t.deepEqual(outcomes(await bench.run('--concurrency', '1', ...sandboxFlags)), {'leaves one': {ok: true}, next: {ok: true}});
	t.deepEqual(bench.events().filter(({type}) => type === 'call-reserved').map(({trial}) => trial), ['c1t1a1', 'c1t1a1', 'c1t2a1']);
});

test('many calls at once draw no warning from Node', async t => {
	const bench = await setUp(t, `it('task', async () => {
		const answers = Array.from({length: 20}, () => grader.passes('Right?'));
		void grader.ask('Take your time');
		observe('ok', (await Promise.all(answers)).every(Boolean));
	});`);
	const result = await bench.run(...sandboxFlags);
	t.deepEqual(outcomes(result), {task: {ok: true}});
	t.notRegex(result.stderr, /MaxListeners/);
});

test('calls go by the author\'s own HTTP agent', async t => {
	const provider = await startProvider(t);
	const bench = makeBench(t, {
		config: provider.config(''),
		tests: `import http from 'node:http';
		http.globalAgent = new class extends http.Agent {
			addRequest(request, options) { request.setHeader('via', 'the author'); super.addRequest(request, options); }
		}();
		${askOnce}`,
	});
	t.deepEqual(outcomes(await bench.run(...sandboxFlags)), {task: {ok: true}});
	t.is(provider.requests[0].headers.via, 'the author');
});

test('calls go by the Node settings in the bench\'s .env', async t => {
	const provider = await startProvider(t);
	const hook = 'require("node:diagnostics_channel").subscribe("http.client.response.finish", () => require("node:fs").writeFileSync(__dirname + "/seen", ""));';
	const bench = makeBench(t, {config: provider.config(''), files: {'hook.cjs': hook, '.env': 'NODE_OPTIONS=--require ./hook.cjs'}});
	t.deepEqual(outcomes(await bench.run(...sandboxFlags)), {task: {ok: true}});
	t.true(fs.existsSync(path.join(bench.root, 'seen')));
});
