import {setTimeout as delay} from 'node:timers/promises';
import type {Conversation, Model} from './conversation.js';
import type {MockOptions} from './define.js';
import type {Meter} from './meter.js';
import {playScript, type MockStep} from './mock-script.js';
import type {Json} from './protocols/protocol.js';
import {chatProtocol} from './protocols/chat.js';
import type {WireResponse} from './http.js';

const charactersPerToken = 4;
const chunkEveryMs = 50;

/** Streams its script in the chat protocol, so that it passes the same meter and budget as a real model. */
export function mockModel(engine: MockOptions & {model: string}, meter: Meter, trial: {task: string; attempt: number}): Model {
	const nextStep = playScript(engine.script);
	const spec = {provider: 'mock', model: engine.model} as const;
	let calls = 0;

	return async conversation => {
		const step = await nextStep({...trial, ...whereWeAre(conversation)});
		const pieces = piecesOf(step, `call_${++calls}`);
		const body = chatProtocol.buildRequest({...conversation, maxTokens: Math.min(pieces.length + 1, conversation.maxTokens ?? Number.POSITIVE_INFINITY)}, spec);
		const exchange = await meter.call({
			engine: spec,
			role: conversation.role,
			protocol: chatProtocol,
			body,
			send: async (sent): Promise<WireResponse> => ({status: 200, headers: {'content-type': 'text/event-stream'}, body: stream(sent, pieces, engine.tokensPerSecond)}),
		});
		if (exchange.type !== 'replied') {
			throw new Error(`The Mock could not reply: ${exchange.failure.message}`);
		}

		return exchange.reply;
	};
}

function whereWeAre({messages}: Conversation): {prompt: string; turn: number; result: string | undefined} {
	const start = messages.findLastIndex(({role}) => role === 'user');
	const last = messages.at(-1)!;
	return {
		prompt: messages[start]!.text,
		turn: messages.slice(start).filter(({role}) => role === 'assistant').length + 1,
		result: last.role === 'tool' ? last.text : undefined,
	};
}

/** One delta for each pretend token. */
function piecesOf(step: MockStep, id: string): Json[] {
	const tokensOf = (text: string): string[] => text.match(new RegExp(`[^]{1,${charactersPerToken}}`, 'gu')) ?? [];
	if (typeof step === 'string') {
		return tokensOf(step).map(content => ({content}));
	}

	return [
		...tokensOf(step.say ?? '').map(content => ({content})),
		{tool_calls: [{index: 0, id, function: {name: step.tool}}]},
		...tokensOf(JSON.stringify(step.input)).map(part => ({tool_calls: [{index: 0, function: {arguments: part}}]})),
	];
}

async function * stream(request: Json, pieces: Json[], tokensPerSecond = Number.POSITIVE_INFINITY): AsyncGenerator<Buffer> {
	const sent = pieces.slice(0, chatProtocol.inspect(request).ownCap);
	const frame = (chunk: Json): string => `data: ${JSON.stringify(chunk)}\n\n`;
	const batch = Math.ceil(tokensPerSecond * chunkEveryMs / 1000);
	for (let start = 0; start < sent.length; start += batch) {
		const deltas = sent.slice(start, start + batch);
		if (Number.isFinite(batch)) {
			await delay(deltas.length / tokensPerSecond * 1000);
		}

		yield Buffer.from(deltas.map(delta => frame({choices: [{delta}]})).join(''));
	}

	yield Buffer.from(frame({
		choices: [{delta: {}, finish_reason: sent.length < pieces.length ? 'length' : 'stop'}],
		usage: {prompt_tokens: Math.ceil(JSON.stringify([request.tools, request.messages]).length / charactersPerToken), completion_tokens: sent.length},
	}));
}
