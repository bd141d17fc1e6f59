import type {Message, Model} from '../models/conversation.js';
import type {ToolCall} from '../core/transcript.js';
import type {TrialLink} from '../core/trial/link.js';
import {toolCallText} from '../core/trial/tool-call-text.js';
import type {Workspace} from '../world/workspace/types.js';
import type {World} from '../world/workspace/world.js';
import {workspaceToolNames, type AgentOptions, type Reply, type TrialAgent} from './define.js';
import type {RunningServers} from './mcp/servers.js';
import type {AgentScope} from './scope.js';
import type {Tool} from './tool.js';
import {specOfTool, useTool} from './toolbox.js';
import {workspaceTools} from './workspace-tools.js';

type Surroundings = {
	world?: World;
	workspace?: Workspace;
	link: TrialLink;
	earlier?: AgentScope['earlier'];
	timeIsUp?: AbortSignal;
	startServers?: (takenNames: string[]) => Promise<RunningServers>;
};

const defaultSystem =
	'You are working alone on a task, and no one will answer questions. Use your tools where they help. ' +
	'When the task is done, reply with your answer or a short account of what you did.';

/** Runs the model in a loop with its tools. Without a world, it has only the author's own tools. */
export function builtinAgent(
	options: AgentOptions,
	model: Model,
	{world, workspace, link, timeIsUp, startServers, earlier = []}: Surroundings,
): TrialAgent {
	const {
		system = defaultSystem,
		maxTurns = 50,
		temperature,
		maxTokens,
		reasoningEffort,
		tools: ownTools = [],
	} = options;
	const offered: readonly string[] = options.workspaceTools ?? workspaceToolNames;
	const builtinTools = world ? workspaceTools(async () => world.sandbox()) : [];
	const isReplaced = (name: string): boolean => ownTools.some(own => own.name === name);
	const fixedTools = [...builtinTools.filter(({name}) => offered.includes(name) && !isReplaced(name)), ...ownTools];
	const messages: Message[] = [];

	function open(): void {
		if (system) {
			link.record({kind: 'system', text: system});
		}

		for (const {role, text} of earlier) {
			// A note keeps what the model was given apart from what it said.
			link.record({kind: 'note', topic: `earlier ${role}`, text});
			messages.push(role === 'user' ? {role, text} : {role, text, toolCalls: []});
		}
	}

	async function carryOut(call: ToolCall, tools: Array<Tool<never>>): Promise<void> {
		link.doing({kind: 'tool', text: toolCallText(call)});
		const startedAt = performance.now();
		const result = await useTool(tools, call, workspace!);
		link.record({
			kind: 'tool',
			id: call.id,
			name: call.name,
			...result,
			durationMs: Math.round(performance.now() - startedAt),
		});
		messages.push({role: 'tool', call, text: result.text, failed: result.failed});
	}

	async function work(tools: Array<Tool<never>>): Promise<Reply> {
		const specs = tools.map(tool => specOfTool(tool));
		let text = '';
		for (let turn = 1; turn <= maxTurns && !timeIsUp?.aborted; turn++) {
			const reply = await model({
				role: 'subject',
				system,
				messages,
				tools: specs,
				temperature,
				maxTokens,
				reasoningEffort,
			});
			// The tool calls of a reply that was cut short may be incomplete, so they are not run.
			const toolCalls = reply.stop === 'done' ? reply.toolCalls : [];
			text = reply.text || text;
			messages.push({role: 'assistant', text: reply.text, toolCalls, carried: reply.carried});
			if (toolCalls.length === 0) {
				return {text, stopReason: reply.stop};
			}

			for (const call of toolCalls) {
				if (!timeIsUp?.aborted) {
					await carryOut(call, tools);
				}
			}
		}

		return {text, stopReason: timeIsUp?.aborted ? 'timeout' : 'max-turns'};
	}

	return {
		takesImages: true,
		async request(prompt, parts) {
			if (messages.length === 0) {
				open();
			}

			link.record({kind: 'user', text: prompt, images: parts?.filter(part => typeof part !== 'string')});
			messages.push({role: 'user', text: prompt, parts});
			const servers = await startServers?.(fixedTools.map(({name}) => name));
			try {
				return await work([...fixedTools, ...(servers?.tools ?? [])]);
			} finally {
				await servers?.close();
			}
		},
	};
}
