import type {EngineSpec} from '../../plan/plan.js';
import type {Message} from '../conversation.js';
import {isOpenRouter} from '../providers.js';
import {newChatReader, type ChatCarried} from './chat-reader.js';
import {
	countOf, listOf, type Json, type Protocol,
} from './protocol.js';

const capFields = ['max_completion_tokens', 'max_tokens'];

/** OpenAI's chat completions, which OpenRouter and most local servers speak too. */
export const chatProtocol: Protocol = {
	buildRequest({system, messages, tools, temperature, maxTokens, reasoningEffort}, engine) {
		return {
			model: engine.model,
			messages: [...(system ? [{role: 'system', content: system}] : []), ...messages.map(message => toWire(message))],
			tools: tools.length > 0 ? tools.map(tool => ({type: 'function', function: tool})) : undefined,
			temperature,
			[capFieldFor(engine)]: maxTokens,
			...(reasoningEffort && (isOpenRouter(engine) ? {reasoning: {effort: reasoningEffort}} : {reasoning_effort: reasoningEffort})),
			stream: true,
			stream_options: {include_usage: true},
		};
	},

	inspect(request) {
		const {messages, tools, functions, response_format: format} = request;
		const caps = capFields.map(field => countOf(request[field])).filter(cap => cap !== undefined);
		return {parts: [[tools, functions, format], ...listOf(messages)], ownCap: caps.length > 0 ? Math.max(...caps) : undefined};
	},

	withinGrant(request, {cap, rates}, engine) {
		const limited = {...request};
		if (cap !== undefined) {
			const present = capFields.filter(field => countOf(request[field]) !== undefined);
			for (const field of present.length > 0 ? present : [capFieldFor(engine)]) {
				limited[field] = cap;
			}
		}

		// OpenRouter may route to a dearer host than the price list knows, which would break the reservation.
		if (rates && isOpenRouter(engine)) {
			limited.provider = {...request.provider as Json, max_price: {prompt: rates.input, completion: rates.output}};
		}

		return limited;
	},

	newReader: newChatReader,
};

/** OpenAI's reasoning models refuse the older name; many other servers ignore the newer one. */
function capFieldFor(engine: EngineSpec): string {
	const isOpenAiModel = engine.baseUrl === undefined || /^(?:gpt-(?!oss)|o\d|chatgpt)/.test(engine.model);
	return engine.provider === 'openai' && isOpenAiModel ? 'max_completion_tokens' : 'max_tokens';
}

function toWire(message: Message): Json {
	if (message.role !== 'assistant') {
		return message.role === 'user' ? {role: 'user', content: message.text} : {role: 'tool', tool_call_id: message.call.id, content: message.text};
	}

	const carried = message.carried as ChatCarried | undefined;
	const calls = message.toolCalls.map(({id, name, input}) => ({
		id, type: 'function', function: {name, arguments: isJson(input) ? input : '{}'}, extra_content: carried?.callExtras[id],
	}));
	return {
		role: 'assistant', content: message.text || (calls.length > 0 ? null : ''), tool_calls: calls.length > 0 ? calls : undefined, ...carried?.fields,
	};
}

/** Servers reject a history with broken arguments in it, which would turn the model's slip into a provider's fault. */
function isJson(text: string): boolean {
	try {
		JSON.parse(text);
		return true;
	} catch {
		return false;
	}
}
