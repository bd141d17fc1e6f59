import test from 'ava';
import {failureFrom, verdictOn} from '../../source/models/failure.js';
import {Anthropic, Google, OpenAI, OpenRouter} from '../../source/models/define.js';
import {agentOn, chatReply, echoTool, streaming} from '../helpers/called-model.js';
import {startProvider} from '../helpers/provider.js';

const chat = ({baseUrl}) => OpenAI({model: 'm', baseUrl});
const responses = ({baseUrl}) => OpenAI({model: 'm', baseUrl, api: 'responses'});
const claude = ({origin}) => Anthropic({model: 'claude-sonnet-4-6', baseUrl: origin});
const gemini = ({origin}) => Google({model: 'gemini-3-pro', baseUrl: origin});
const openRouter = ({baseUrl}) => OpenRouter({model: 'a/m', baseUrl});

const usageMetadata = {promptTokenCount: 20, candidatesTokenCount: 5};
const geminiReply = (text, candidate) =>
	streaming({candidates: [{content: {role: 'model', parts: text ? [{text}] : []}, ...candidate}], usageMetadata});

/** The first answer is `first`, and every later one is "Lima". */
async function after(t, engineAt, first, options = {}) {
	const provider = await startProvider(t, ({index}) => (index === 0 ? first : {text: 'Lima'}));
	const agent = agentOn(engineAt(provider), options);
	return {...agent, provider, reply: await agent.request('Capital of Peru?')};
}

for (const [title, engineAt, first] of [
	["vLLM's abort", chat, chatReply({content: 'Cus'}, 'abort')],
	["DeepSeek's insufficient_system_resource", chat, chatReply({content: 'Cus'}, 'insufficient_system_resource')],
	['a word that no one has used yet', chat, chatReply({content: 'Cus'}, 'preempted')],
	['no end at all', chat, streaming({choices: [{delta: {content: 'Cus'}}]})],
	['an empty 200', chat, {raw: '{}'}],
	['a page that is not JSON', chat, {raw: '<html>'}],
	['nothing, in no tokens', chat, chatReply({content: ''}, 'stop', {prompt_tokens: 0, completion_tokens: 0})],
	['content of an unknown shape', chat, chatReply({content: {answer: 'Cusco'}})],
	["Gemini's OTHER", gemini, geminiReply('Cus', {finishReason: 'OTHER'})],
	["Claude's server_timeout", claude, {text: 'Cus', finish: 'server_timeout'}],
	['a response that was cancelled', responses, {raw: '{"status":"cancelled","output":[]}'}],
] as any) {
	test(`a reply with ${title} is tried again, and never scored`, async t => {
		const {reply, settlements} = await after(t, engineAt, first);
		t.deepEqual(reply, {text: 'Lima', stopReason: 'done'});
		t.like(settlements, [{outcome: 'cut-off'}, {outcome: 'counted'}]);
	});
}

test("Gemini's CONTINUATION is continued, and each request is metered; with no token it is a fault", async t => {
	const first = geminiReply('It is ', {finishReason: 'CONTINUATION', continuationToken: 'more'});
	const {reply, provider, settlements} = await after(t, gemini, first);
	t.deepEqual(reply, {text: 'It is Lima', stopReason: 'done'});
	t.is(provider.requests[1].body.continuationToken, 'more');
	t.like(settlements, [{outcome: 'counted'}, {outcome: 'counted'}]);

	await t.throwsAsync(after(t, gemini, geminiReply('It is ', {finishReason: 'CONTINUATION'})), {message: /paused/});
});

const groqError = {message: 'Failed to call a function.', code: 'tool_use_failed', failed_generation: '<function=echo'};
const badCalls = [
	['broken JSON', chat, {tools: [{name: 'echo', input: '{"text": broken'}]}],
	["Groq's tool_use_failed", chat, {status: 400, error: groqError}],
	['the same inside a stream', chat, streaming({error: {...groqError, status_code: 400}})],
	["Ollama's parser", chat, {status: 500, error: "error parsing tool call: raw='{', err=unexpected end"}],
	['MALFORMED_FUNCTION_CALL', gemini, geminiReply('', {finishReason: 'MALFORMED_FUNCTION_CALL'})],
	[
		'the same through OpenRouter',
		openRouter,
		streaming({choices: [{delta: {}, finish_reason: 'error', native_finish_reason: 'MALFORMED_FUNCTION_CALL'}]}),
	],
] as any;

for (const [title, engineAt, first] of badCalls) {
	test(`a bad tool call costs the model a turn, and it is told: ${title}`, async t => {
		const told = await after(t, engineAt, first, {tools: [echoTool]});
		t.deepEqual(told.reply, {text: 'Lima', stopReason: 'done'});
		t.like(
			told.entries.filter(({kind}) => kind === 'tool'),
			[{failed: true}],
		);
		t.is(told.provider.requests[1].toolResults, 1);

		const {reply, provider} = await after(t, engineAt, first, {tools: [echoTool], maxTurns: 1});
		t.is(reply.stopReason, 'max-turns');
		t.is(provider.requests.length, 1);
	});
}

test('content that is a list of thinking and text gives the text, streamed or whole', async t => {
	const content = [
		{type: 'thinking', thinking: [{type: 'text', text: 'Cusco? No.'}]},
		{type: 'text', text: 'Peru: Lima'},
	];
	const whole = {raw: JSON.stringify({choices: [{message: {content}, finish_reason: 'stop'}]})};
	for (const first of [chatReply({content}), whole]) {
		const {reply, settlements} = await after(t, chat, first);
		t.is(reply.text, 'Peru: Lima');
		t.like(settlements[0].reply, {text: 'Peru: Lima', reasoning: 'Cusco? No.'});
	}
});

test('a tool call whose id is a number and whose input is an object is still run', async t => {
	const call = {index: 0, id: 7, function: {name: 'echo', arguments: {text: 'loose'}}};
	const {provider} = await after(t, chat, chatReply({tool_calls: [call]}, 'tool_calls'), {tools: [echoTool]});
	t.like(provider.requests[1].body.messages.at(-1), {tool_call_id: '7', content: 'loose'});
});

test('counts that cannot be true are unknown', async t => {
	for (const [content, usage] of [
		['Lima', {prompt_tokens: 0, completion_tokens: 0, total_tokens: 0, cost: 0}],
		['Lima', {prompt_tokens: 20, completion_tokens: 0}],
		['Lima', {prompt_tokens: 0, completion_tokens: 5}],
		['Lima', {prompt_tokens: -1, completion_tokens: -1}],
		['Lima', {prompt_tokens: 20, completion_tokens: 5, prompt_tokens_details: {cached_tokens: 21}}],
		['word '.repeat(1000), {prompt_tokens: 20, completion_tokens: 1}],
	] as any) {
		const {reply, settlements} = await after(t, openRouter, chatReply({content}, 'stop', usage));
		t.is(reply.text, content);
		t.like(settlements, [{outcome: 'uncounted', tokens: undefined, billedUsd: undefined}], JSON.stringify(usage));
	}
});

test("DeepSeek's and Moonshot's cache hits are counted as cached", async t => {
	for (const name of ['prompt_cache_hit_tokens', 'cached_tokens']) {
		const usage = {prompt_tokens: 1000, completion_tokens: 5, [name]: 960};
		const {settlements} = await after(t, chat, chatReply({content: 'Lima'}, 'stop', usage));
		t.like(settlements[0].tokens, {input: 1000, cacheRead: 960});
	}
});

test('a prompt that the server cut is a fault that names the cause; one that is merely cheap to count is not', async t => {
	const provider = await startProvider(t, () => ({text: 'Lima', input: 2050}));
	const cut = agentOn(chat(provider));
	await t.throwsAsync(cut.request('The capital is hidden here. '.repeat(5000)), {
		message: /only 2050 tokens .* cut the prompt.*OLLAMA_CONTEXT_LENGTH/,
	});
	t.like(cut.faults, [{kind: 'protocol', cause: 'provider'}]);
	t.like(cut.settlements, [{outcome: 'counted'}]);
	t.is(provider.requests.length, 1);

	const ruled = `${' '.repeat(60)}${'='.repeat(78)}\n`.repeat(1000);
	t.like(await agentOn(chat(provider)).request(ruled), {text: 'Lima'});
});

test("an overflow is the model's own, however it is worded", async t => {
	for (const [engineAt, error] of [
		[chat, "This model's maximum prompt length is 131072 but the request contains 150000 tokens."],
		[chat, 'Please reduce the length of the messages or completion.'],
		[chat, 'Your request exceeded model token limit: 262144'],
		[chat, 'Range of input length should be [1, 30720]'],
		[chat, 'The decoder prompt (length 9000) is longer than the maximum model length of 8192.'],
		[responses, 'Your input exceeds the context window of this model.'],
		[claude, 'prompt is too long: 250000 tokens > 200000 maximum'],
		[gemini, 'The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).'],
	] as any) {
		const {reply} = await after(t, engineAt, {status: 400, error});
		t.deepEqual(reply, {text: '', stopReason: 'context'}, error);
	}
});

test('a quota for the day stops the cell at the first call, and one for the minute is waited for', async t => {
	const quota = quotaId => ({code: 429, status: 'RESOURCE_EXHAUSTED', details: [{violations: [{quotaId}]}]});
	const provider = await startProvider(t, () => ({
		status: 429,
		error: quota('GenerateRequestsPerDayPerProjectPerModel-FreeTier'),
	}));
	const agent = agentOn(gemini(provider));
	await t.throwsAsync(agent.request('go'));
	t.like(agent.faults, [{cause: 'provider', scope: 'cell'}]);
	t.is(provider.requests.length, 1);

	const body = JSON.stringify({error: quota('GenerateRequestsPerMinutePerProjectPerModel')});
	t.is(verdictOn(failureFrom(429, {}, body)), 'retry');
});

for (const [title, engineAt] of Object.entries({claude, responses})) {
	test(`the runner hears when a ${title} stream starts and stops thinking`, async t => {
		const provider = await startProvider(t, () => ({thought: 'Hm.', text: 'Lima'}));
		const agent = agentOn(engineAt(provider));
		const heard: boolean[] = [];
		agent.link.doing = ({isThinking}) => heard.push(isThinking);
		await agent.request('Capital of Peru?');
		t.deepEqual(heard, [true, false]);
	});
}
