import {randomInt} from 'node:crypto';
import process from 'node:process';
import {setTimeout as delay} from 'node:timers/promises';
import test from 'ava';
import {environmentFor, keepsReply, nodeAgent, replyOf, sandboxFlags} from '../../../helpers/agents.js';
import {makeBench, outcomes} from '../../../helpers/bench.js';
import {listPrice, sameUsd, shell, startProvider} from '../../../helpers/provider.js';
import {listProcesses, until} from '../../../helpers/wait.js';

const realKey = 'real-key-0123456789';

/** A bench with a script as the agent, against a provider that the user's environment names. */
async function agentBench(t, script, {answer, config = '', tests = keepsReply(), env}: any) {
	const provider = await startProvider(t, answer);
	const bench = makeBench(t, {
		config: `{agent: Command('./agent.js'), prices: {m: ${JSON.stringify(listPrice)}}, ${config}}`,
		tests,
		env: {...environmentFor(provider, realKey), ...env},
		files: {'agent.js': nodeAgent(script)},
	});
	return {provider, bench};
}

async function runAgent(t, script, {flags = [], ...options}: any = {}) {
	const {provider, bench} = await agentBench(t, script, options);
	const result = await bench.run(...flags, ...sandboxFlags);
	return {provider, bench, result, said: () => replyOf(bench, result.trials[0]).text.trim()};
}

test("a request goes through byte for byte, with the real key in place of the trial's", async t => {
	const body = '{"model":"m", "messages":[],"future":{"seed":12345678901234567890}}';
	const {provider, said} = await runAgent(
		t,
		`
		const headers = {authorization: 'Bearer ' + env.OPENAI_API_KEY, 'x-beta': 'on', 'accept-encoding': 'zstd', 'openai-project': 'other'};
		await (await fetch(env.OPENAI_BASE_URL + '/chat/completions?x=1', {method: 'POST', headers, body: '${body}'})).text();
		console.log(JSON.stringify(env));`,
	);
	t.like(provider.requests, [
		{
			raw: body,
			url: '/v1/chat/completions?x=1',
			headers: {
				authorization: `Bearer ${realKey}`,
				'x-beta': 'on',
				'accept-encoding': 'identity',
				'openai-project': undefined,
			},
		},
	]);
	t.notRegex(said(), /real-key|redacted/);
});

test('a stream is not held back, and the count that the agent did not ask for is kept from it', async t => {
	let release;
	const gate = new Promise(resolve => {
		release = resolve;
	});
	// The first stream cannot end until the agent, having seen its start, makes a second call.
	const {provider, result, said} = await runAgent(
		t,
		`
		let text = '';
		let hasSignalled = false;
		for await (const chunk of (await chat({stream: true})).body) {
			text += Buffer.from(chunk);
			if (!hasSignalled) { hasSignalled = true; await say(); }
		}
		console.log(text);`,
		{
			answer: ({index}) =>
				index === 0 ? {text: 'A reply long enough for several chunks.', gate} : (release() ?? {text: 'Seen.'}),
		},
	);
	t.regex(said(), /"content":"A reply "[^]*\[DONE]$/);
	t.notRegex(said(), /"choices":\[]/);
	t.true(sameUsd(result.costUsd, provider.bill.usd));
});

test("only model endpoints are forwarded, and only with this trial's key", async t => {
	const {provider, bench, result} = await runAgent(
		t,
		`
		const statuses = [];
		for (const route of ['/files', '/batches', '/fine_tuning/jobs', '/chat/completions/../../files', '/images/generations']) statuses.push((await post(route, {model: 'm'})).status);
		statuses.push((await post('/chat/completions', {model: 'm'}, '${realKey}')).status, (await post('/responses', {model: 'm', background: true})).status);
		statuses.push(await new Promise(resolve => require('http').get(env.OPENAI_BASE_URL + '/responses', {headers: {connection: 'upgrade', upgrade: 'websocket'}}, r => resolve(r.statusCode))));
		console.log(statuses.join());`,
	);
	t.is(bench.transcript().at(-1).text.split('\n')[0], '404,404,404,404,404,401,400,426');
	t.regex(result.trials[0].fault.message, /^The gateway refused every call of the agent's: A background response/);
	t.deepEqual(provider.requests, []);
});

test('the transcript comes from the traffic, with repeated context stored once', async t => {
	const {bench, result} = await runAgent(
		t,
		`
		const messages = [{role: 'system', content: 'Be brief.'}, {role: 'user', content: env.TRIALGRID_PROMPT}];
		for (let turn = 0; turn < 3; turn++) {
			const {choices: [{message}]} = await (await chat({messages})).json();
			messages.push(message, ...(message.tool_calls ?? []).flatMap(({id}) => [{role: 'tool', tool_call_id: id, content: 'same'}, {role: 'user', content: 'Go on.'}]));
		}`,
		{answer: ({toolResults}) => (toolResults < 2 ? shell('ls') : {text: 'Done.'})},
	);
	t.deepEqual(
		bench
			.transcript()
			.map(({kind, name, text, toolCalls}) => [kind, name ?? toolCalls?.[0]?.name, text].filter(Boolean).join(' ')),
		[
			'user go',
			'system Be brief.',
			'assistant shell',
			'tool shell same',
			'user Go on.',
			'assistant shell',
			'tool shell same',
			'user Go on.',
			'assistant Done.',
			'note [exited with code 0]',
		],
	);
	t.like(result.trials[0].physics, {engineCalls: 3, toolCalls: 2});
});

test('each request is priced by its own model; one unpriced call makes the cost unknown and keeps the tokens', async t => {
	const answer = () => ({text: 'Hi.', input: 1000, output: 100});
	const {result} = await runAgent(t, "await say(); await say({model: 'gpt-5'});", {answer});
	t.true(sameUsd(result.costUsd, 0.0045 + 0.002_25));
	t.like((await runAgent(t, "await say(); await say({model: 'home-made'});", {answer})).result, {
		costUsd: null,
		tokens: {input: 2000, output: 200},
	});
});

test("a priority tier, several choices and a provider's own tool are all paid for", async t => {
	const answer = () => ({text: 'Hi.', input: 1000, output: 100});
	t.true(
		sameUsd(
			(await runAgent(t, "await say({model: 'gpt-5', service_tier: 'priority'});", {answer})).result.costUsd,
			0.0045,
		),
	);
	t.is((await runAgent(t, 'await say({n: 4});', {flags: ['--trial-budget', '0.06']})).provider.requests[0].cap, 1000);

	const search = "await post('/responses', {model: 'm', input: 'go', tools: [{type: 'web_search'}]});";
	const refused = await runAgent(t, search, {flags: ['--budget', '50']});
	t.regex(refused.result.cells[0].stopped, /web_search, which is billed apart.*tools: {web_search: <each>}/);
	t.deepEqual(refused.provider.requests, []);
});

test('a request that points to content it does not carry reserves the context window', async t => {
	const {bench} = await runAgent(
		t,
		"await post('/responses', {model: 'gpt-5', input: 'go', max_output_tokens: 100, previous_response_id: 'resp_1'});",
	);
	t.true(
		sameUsd(bench.events().find(({type}) => type === 'call-reserved').usd, (400_000 * 1.25) / 1e6 + (100 * 10) / 1e6),
	);
});

test("a lowered cap lowers Anthropic's thinking budget with it", async t => {
	const script =
		"await post('/messages', {model: 'm', max_tokens: 32000, thinking: {type: 'enabled', budget_tokens: 31999}, messages: []});";
	const {provider} = await runAgent(t, script, {flags: ['--trial-budget', '0.03']});
	t.like(provider.requests[0], {
		url: '/v1/messages',
		headers: {'x-api-key': realKey},
		body: {max_tokens: 2000, thinking: {type: 'enabled', budget_tokens: 1999}},
	});
});

test('two 429s are waited out for an agent that would not retry', async t => {
	const {result, said} = await runAgent(t, 'console.log(await say());', {
		answer: ({index}) => (index < 2 ? {status: 429, headers: {'retry-after': '1'}} : {text: 'Here.'}),
	});
	t.is(said(), 'Here.');
	t.regex(result.stderr, /rate limited, 1 s/);
});

test("a provider's failure is a fault even if the command hides it, and none if the command gets past it", async t => {
	const hides = 'try { await (await chat({stream: true})).text(); } catch {}';
	const answer = ({index}) => ({
		text: 'A reply long enough for several chunks.',
		input: 100,
		output: 100,
		drop: index === 0,
	});
	t.deepEqual(outcomes((await runAgent(t, hides, {answer})).result), {task: 'protocol/provider'});
	t.deepEqual(
		outcomes((await runAgent(t, hides, {answer: () => ({status: 500}), env: {TRIALGRID_PATIENCE: '200ms'}})).result),
		{task: 'protocol/provider'},
	);

	const {result} = await runAgent(t, hides + hides, {answer, flags: ['--trial-budget', '0.002']});
	t.like(result.trials[0], {status: 'completed', physics: {costUsd: 0.0018, errors: 1}});
});

/** Starts a bench of agents that each ask once. `giveUp()` has them all leave, and resolves once they have. */
async function startImpatient(t, answer, config = '') {
	const title = `impatient-${randomInt(1e9)}`;
	const script = `process.on('SIGUSR2', () => process.exit(0)); process.title = '${title}';
		await say({messages: [{role: 'user', content: 'I am waiting.'}]});`;
	const {provider, bench} = await agentBench(t, script, {answer, config});
	return {
		provider,
		bench,
		running: bench.run(...sandboxFlags),
		async giveUp() {
			const agents = listProcesses().filter(({command}) => command === title);
			for (const {pid} of agents) {
				process.kill(pid, 'SIGUSR2');
			}

			await until(() => listProcesses().every(({pid}) => agents.every(agent => agent.pid !== pid)));
		},
	};
}

test('an agent that gives up on a wait that was not its own doing is not scored for it', async t => {
	const throttled = await startImpatient(t, () => ({status: 429, headers: {'retry-after': '600'}}));
	await until(() => throttled.bench.count('call-settled') === 1);
	await throttled.giveUp();
	await until(() => throttled.bench.count('trial-started') >= 2);
	await throttled.bench.cli('abort', 'c1t1a1');
	t.like((await throttled.running).trials[0].earlierTries[0].fault, {kind: 'protocol', cause: 'provider'});

	// Each call reserves nearly all of the total, so the second must wait for the first.
	let haveLeft = false;
	const answerLate = async () => until(() => haveLeft && {text: 'Hi.'});
	const queued = await startImpatient(t, answerLate, 'trials: 2, budget: {total: 2}');
	await until(() => queued.provider.requests.length === 1);
	await until(() => queued.bench.stored().match(/I am waiting/g)?.length === 2);
	// A wait of under half a second does not count as one.
	await delay(600);
	await queued.giveUp();
	haveLeft = true;
	const {trials} = await queued.running;
	t.deepEqual(trials.map(({fault}) => fault?.cause ?? 'scored').toSorted(), ['harness', 'scored']);
});

test("a side model neither hides the main one's failure nor stops its cell", async t => {
	const answer = ({model}) =>
		model === 'absent' ? {status: 404} : {text: 'A reply long enough for several chunks.', drop: model === 'm'};
	const hidden = await runAgent(
		t,
		"try { await (await chat({stream: true})).text(); } catch {} await say({model: 'title'});",
		{answer},
	);
	t.deepEqual(outcomes(hidden.result), {task: 'protocol/provider'});
	t.deepEqual(
		outcomes(
			(await runAgent(t, "await say(); await chat({model: 'absent'});", {answer, config: "model: 'openai/m'"})).result,
		),
		{task: {ok: true}},
	);
});

test("a request of the agent's own that the provider rejects is never redone", async t => {
	t.deepEqual(
		outcomes(
			(await runAgent(t, 'await chat();', {answer: () => ({status: 400, error: 'Messages are out of order.'})})).result,
		),
		{task: 'protocol/subject'},
	);
});

test('a second request does not inherit how the first ended', async t => {
	const {bench, result} = await runAgent(t, "if (env.TRIALGRID_PROMPT === 'first') await chat();", {
		answer: () => ({status: 400, error: 'prompt is too long'}),
		tests: keepsReply().replace('attach(', "await agent.request('first'); attach("),
	});
	t.is(replyOf(bench, result.trials[0]).stopReason, 'done');
});

test('a key in an error inside a stream does not reach the agent', async t => {
	const {said} = await runAgent(
		t,
		"console.log(Buffer.from(await (await chat({stream: true})).text().catch(() => '')).toString('hex')); await say();",
		{
			answer: ({index}) =>
				index === 0
					? {
							raw: `data: {"choices":[{"delta":{"content":"${realKey}"},"finish_reason":"stop"}]}\n\n`,
							headers: {'content-type': 'text/event-stream'},
						}
					: {},
		},
	);
	t.regex(Buffer.from(said(), 'hex').toString(), /"content":"\[redacted OPENAI_API_KEY]"/);
});

test("running out of context is the agent's own failing", async t => {
	const {bench, result} = await runAgent(t, 'process.exit((await chat()).status === 400 ? 1 : 0);', {
		answer: () => ({status: 400, error: 'prompt is too long'}),
	});
	t.like(replyOf(bench, result.trials[0]), {stopReason: 'context', exitCode: 1});
});

test("a key in a provider's error reaches neither the agent nor the record, and a 401 stops the cell", async t => {
	const {bench, result} = await runAgent(
		t,
		"console.log(Buffer.from(await (await chat()).text()).toString('hex')); await say(); await say();",
		{
			config: 'trials: 3, concurrency: 1',
			answer: ({index, headers}) =>
				index % 3 === 0 ? {status: index === 0 ? 400 : 401, error: `Bad: ${headers.authorization}`} : {text: 'Hi.'},
		},
	);
	t.regex(
		Buffer.from(replyOf(bench, result.trials[0]).text, 'hex').toString(),
		/Bad: Bearer \[redacted OPENAI_API_KEY]/,
	);
	t.deepEqual(result.coverage.missing, {protocol: 1, 'not-started': 1});
	t.false(bench.stored().includes(realKey));
});

test('looping commands, 8 at once with 8 calls in parallel each, stay within the total', async t => {
	const {provider, result} = await runAgent(
		t,
		'for (;;) await Promise.allSettled(Array.from({length: 8}, () => say({max_tokens: 500})));',
		{
			config: 'trials: 8, concurrency: 8, budget: {total: 0.5, perTrial: 0.1}',
			answer: () => ({text: 'Again.', output: 300}),
		},
	);
	t.true(provider.bill.usd <= 0.5 && provider.bill.usd > 0.3, String(provider.bill.usd));
	t.true(result.costUsd + result.unsettledUsd >= provider.bill.usd - 1e-9);
	t.deepEqual(result.coverage.missing, {budget: 8});
	t.true(result.trials.every(({physics}) => physics.costUsd <= 0.1 + 20 * 3e-6));
});

test('a command cut off in its fourth call keeps the first three, with their cost', async t => {
	const provider = await startProvider(t, ({index}) => ({text: 'Hi.', hang: index === 3}));
	const bench = makeBench(t, {
		config: provider.config("agent: './agent.js'"),
		files: {'agent.js': nodeAgent('for (;;) await say();')},
	});
	const running = bench.cli('run', '--json', ...sandboxFlags);
	await until(() => provider.requests.length === 4);
	running.kill('SIGINT');
	t.true(sameUsd(JSON.parse((await running).stdout).costUsd, provider.bill.usd));
	t.deepEqual(
		bench.transcript().flatMap(({outcome}) => outcome ?? []),
		['counted', 'counted', 'counted', 'cut-off'],
	);
});

test('Mock answers a command, streamed or not, with no key', async t => {
	const bench = makeBench(t, {
		config: "{agent: './agent.js', model: Mock(['One.', 'Two.'])}",
		tests: keepsReply(),
		files: {'agent.js': nodeAgent('console.log(await say(), await (await chat({stream: true})).text());')},
	});
	const {
		trials: [trial],
	} = await bench.run(...sandboxFlags);
	t.regex(replyOf(bench, trial).text, /^One\. data: .*"content":"Two\."/);
	t.is(trial.physics.engineCalls, 2);
});
