import type {Tokens} from '../../core/events.js';
import type {EngineSpec} from '../../core/plan/plan.js';
import {objectOf, type Json} from '../../support/plain-data.js';
import {billOf} from './openai-usage.js';
import type {Reading, ReplyReader} from './protocol.js';
import {countOf, listOf, textOf, typeOutside} from './wire-json.js';

export function newMessagesReader(engine: EngineSpec): ReplyReader {
	const blocks = new Map<unknown, Json>();
	const inputs = new Map<Json, string>();
	const usage: Json = {};
	let ending: string | undefined;
	let error: Json | undefined;
	let isThinking = false;

	function takeDelta(block: Json, delta: Json): string {
		for (const field of ['text', 'thinking'].filter(name => name in delta)) {
			block[field] = textOf(block[field]) + textOf(delta[field]);
		}

		inputs.set(block, (inputs.get(block) ?? '') + textOf(delta.partial_json));
		return textOf(delta.text ?? delta.thinking ?? delta.partial_json);
	}

	return {
		take(event) {
			const message = objectOf(event.message ?? event);
			if (event.content_block) {
				blocks.set(event.index, {...objectOf(event.content_block)});
			} else {
				for (const [index, block] of listOf(message.content).entries()) {
					blocks.set(index, {...block});
				}
			}

			// Later counts are running totals, not additions, and are null where they have nothing new.
			const counts = Object.entries(objectOf(message.usage)).filter(([, value]) => value !== null);
			Object.assign(usage, Object.fromEntries(counts));
			const reason = textOf(objectOf(event.delta).stop_reason ?? message.stop_reason);
			if (reason) {
				ending = reason;
			}

			if (event.error) {
				error = {error: event.error};
			}

			if (event.type === 'content_block_start' || event.type === 'content_block_stop') {
				isThinking = objectOf(event.content_block).type === 'thinking';
			}

			if (event.type !== 'content_block_delta') {
				return '';
			}

			return takeDelta(blocks.get(event.index) ?? {}, objectOf(event.delta));
		},
		isThinking: () => isThinking,
		reading() {
			const all = [...blocks.values()];
			const joined = (type: string): string =>
				all
					.filter(block => block.type === type)
					.map(block => textOf(block[type]))
					.join('');
			return {
				text: joined('text'),
				reasoning: joined('thinking') || undefined,
				toolCalls: all
					.filter(({type}) => textOf(type).endsWith('tool_use'))
					.map(block => ({
						id: textOf(block.id),
						name: textOf(block.name),
						input: textOf(inputs.get(block)) || JSON.stringify(block.input ?? {}),
					})),
				unknownPart: typeOutside(['text', 'thinking', 'redacted_thinking', 'tool_use'], all),
				ending,
				error,
				tokens: tokensOf(usage),
				billedUsd: billOf(usage, engine),
				toolUses: toolUsesOf(usage, all),
				tier: {speed: textOf(usage.speed), inference_geo: textOf(usage.inference_geo)},
			};
		},
	};
}

const iterationsOf = (usage: Json, kind: string): Json[] => listOf(usage.iterations).filter(({type}) => type === kind);

function toolUsesOf(usage: Json, blocks: Json[]): Reading['toolUses'] {
	const counts = objectOf(usage.server_tool_use);
	const codeRuns = blocks.filter(
		({type, name}) => type === 'server_tool_use' && textOf(name).endsWith('code_execution'),
	);
	return {
		web_search: countOf(counts.web_search_requests) ?? 0,
		web_fetch: countOf(counts.web_fetch_requests) ?? 0,
		code_execution: codeRuns.length,
		advisor: iterationsOf(usage, 'advisor_message').length,
	};
}

/** Anthropic's input count leaves out the cache, and all its counts leave out compactions, so both are added here. */
function tokensOf(usage: Json): Tokens | undefined {
	if (countOf(usage.input_tokens) === undefined) {
		return undefined;
	}

	const total = (read: (part: Json) => unknown): number =>
		[usage, ...iterationsOf(usage, 'compaction')].reduce((sum, part) => sum + (countOf(read(part)) ?? 0), 0);
	const cacheRead = total(part => part.cache_read_input_tokens);
	const cacheWrite = total(part => part.cache_creation_input_tokens);
	return {
		input: total(part => part.input_tokens) + cacheRead + cacheWrite,
		output: total(part => part.output_tokens),
		cacheRead,
		cacheWrite,
		cacheWrite1h: total(part => objectOf(part.cache_creation).ephemeral_1h_input_tokens),
		reasoning: total(part => objectOf(part.output_tokens_details).thinking_tokens),
	};
}
