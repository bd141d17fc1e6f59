import type {EngineSpec} from '../../core/plan/plan.js';
import {objectOf, type Json} from '../../support/plain-data.js';
import {readOpenAiUsage} from './openai-usage.js';
import {defaultToolUses, type Protocol, type Reading, type ReplyReader, type Told} from './protocol.js';
import {contentText, countOf, listOf, pointsElsewhere, textOf, typeOutside} from './wire-json.js';

const billedTools = ['web_search', 'file_search', 'code_interpreter', 'image_generation'];
const billedTool = new RegExp(`^(?:${billedTools.join('|')})`);

const itemsOf = ({input}: Json): Json[] =>
	typeof input === 'string' ? [{role: 'user', content: input}] : listOf(input);

/** Some models take their tools as an item of the input. */
const toolsOf = (request: Json): Json[] =>
	[request, ...itemsOf(request).filter(({type}) => type === 'additional_tools')].flatMap(({tools}): Json[] =>
		listOf(tools),
	);

const billedToolsOf = (request: Json): string[] =>
	toolsOf(request).flatMap(({type}) => billedTool.exec(textOf(type)) ?? []);

/** OpenAI's responses. */
export const responsesProtocol: Protocol = {
	name: 'responses',

	inspect: request => ({
		parts: [[request.tools, request.instructions, request.text], ...itemsOf(request)],
		ownCap: countOf(request.max_output_tokens),
		refersToContent:
			Boolean(request.previous_response_id ?? request.conversation ?? request.prompt) || pointsElsewhere(request.input),
		serverTools: Object.fromEntries(
			billedToolsOf(request).map(name => [name, countOf(request.max_tool_calls) ?? defaultToolUses]),
		),
		tier: {service_tier: textOf(request.service_tier)},
		offersTools: toolsOf(request).length > 0,
	}),

	told: request =>
		[{role: 'system', content: request.instructions}, ...itemsOf(request)].flatMap(
			({type, role, content, call_id: id, output, tools}: Json): Told[] => {
				if (textOf(type).endsWith('_output')) {
					return [{kind: 'tool', id: textOf(id), name: '', text: outputText(output ?? tools), failed: false}];
				}

				return role && role !== 'assistant'
					? [{kind: role === 'user' ? 'user' : 'system', text: contentText(content)}]
					: [];
			},
		),

	withinGrant(request, {cap, hasTotal}) {
		const capped = cap === undefined ? request : {...request, max_output_tokens: cap};
		return hasTotal && billedToolsOf(request).length > 0 ? {max_tool_calls: defaultToolUses, ...capped} : capped;
	},

	newReader,
};

/** A search for tools gives their definitions, and a shell gives its streams, which are no blocks of content. */
function outputText(output: unknown): string {
	if (typeof output === 'string') {
		return output;
	}

	const blocks = listOf([output ?? []].flat());
	return blocks.every(({type, name}) => type !== undefined && !name) ? contentText(blocks) : JSON.stringify(output);
}

/** It takes no cap, so its output is reserved in full. */
export const compactionProtocol: Protocol = {
	...responsesProtocol,
	inspect: request => ({...responsesProtocol.inspect(request), takesNoCap: true}),
	withinGrant: request => request,
};

function newReader(engine: EngineSpec): ReplyReader {
	const finished: Json[] = [];
	let streamed = '';
	let last: Json | undefined;
	let error: Json | undefined;
	let isThinking = false;
	return {
		take(event) {
			const type = textOf(event.type);
			if (type === 'error') {
				error = {error: event.error ?? event};
			} else if (type === 'response.output_item.done') {
				finished.push(objectOf(event.item));
			} else if (type === '' || /^response\.(?:completed|incomplete|failed|done)$/.test(type)) {
				last = {status: type.replace('response.', ''), ...objectOf(event.response ?? event)};
				error = last.error ? {error: last.error} : error;
			}

			if (type.startsWith('response.output_item.')) {
				isThinking = type.endsWith('.added') && objectOf(event.item).type === 'reasoning';
			}

			streamed += type === 'response.output_text.delta' ? textOf(event.delta) : '';
			return textOf(event.delta);
		},
		isThinking: () => isThinking,
		reading() {
			const read = readOutput(listOf(last?.output).length > 0 ? listOf(last!.output) : finished);
			return {
				...read,
				...readOpenAiUsage(objectOf(last?.usage), engine),
				text: read.text || streamed,
				ending: last && endingOf(last),
				error,
				tier: {service_tier: textOf(last?.service_tier)},
			};
		},
	};
}

/** A compaction has no status. Nor has the last event from some servers, whose type then stands for it. */
function endingOf(response: Json): string | undefined {
	const items = listOf(response.output);
	if (items.some(({content}) => listOf(content).some(({type}) => type === 'refusal'))) {
		return 'refusal';
	}

	const status = textOf(objectOf(response.incomplete_details).reason) || textOf(response.status);
	if (status === 'done' || (status === '' && Array.isArray(response.output))) {
		return 'completed';
	}

	return status || undefined;
}

/** Some of the provider's own tools take an object, where a function takes text. */
function inputText(input: unknown): string {
	return typeof input === 'string' ? input || '{}' : JSON.stringify(input ?? {});
}

function readOutput(items: Json[]): Reading {
	const textsOf = (type: string, field: string): string =>
		items
			.filter(item => item.type === type)
			.flatMap(item => listOf(item[field]).map(part => textOf(part.text ?? part.refusal)))
			.join('\n');
	const toolUses: Record<string, number> = Object.fromEntries(billedTools.map(name => [name, 0]));
	for (const name of items.flatMap(({type}) => billedTool.exec(textOf(type)) ?? [])) {
		toolUses[name] = (toolUses[name] ?? 0) + 1;
	}

	const messageParts = items.filter(({type}) => type === 'message').flatMap(({content}): Json[] => listOf(content));
	return {
		unknownPart:
			typeOutside(['message', 'reasoning', 'function_call'], items) ??
			typeOutside(['output_text', 'text', 'refusal'], messageParts),
		text: textsOf('message', 'content'),
		reasoning: textsOf('reasoning', 'summary') || undefined,
		toolCalls: items
			.filter(({type}) => textOf(type).endsWith('_call'))
			.map(item => ({
				id: textOf(item.call_id ?? item.id),
				name: textOf(item.name) || textOf(item.type).replace(/_call$/, ''),
				input: inputText(item.arguments ?? item.input ?? item.action ?? item.operation),
			})),
		toolUses,
	};
}
