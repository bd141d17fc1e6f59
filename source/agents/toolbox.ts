import type {ToolSpec} from '../models/conversation.js';
import {unreadableCallName} from '../models/endings.js';
import type {ToolCall} from '../core/transcript.js';
import {limits} from '../core/plan/limits.js';
import {clipAndFlag} from '../support/clip.js';
import {messageOf} from '../support/input-error.js';
import {TrialFault} from '../core/trial/fault.js';
import type {Workspace} from '../world/workspace/types.js';
import type {StandardSchema, Tool} from './tool.js';

export type ToolResult = {text: string; failed: boolean; isClipped?: boolean};

const standardOf = (parameters: Tool['parameters']): StandardSchema<unknown>['~standard'] | undefined =>
	(parameters as Partial<StandardSchema<unknown>> | undefined)?.['~standard'];

export function specOfTool({name, description, parameters}: Tool<never>): ToolSpec {
	return {name, description, parameters: jsonSchemaOf(parameters)};
}

export function jsonSchemaOf(given: Tool['parameters']): ToolSpec['parameters'] {
	const converted = standardOf(given)?.jsonSchema.input({target: 'draft-07'});
	const schema: ToolSpec['parameters'] = converted ?? given ?? {type: 'object', properties: {}};
	const {$schema: _, ...parameters} = schema;
	return parameters;
}

/** A bad call is the model's mistake: it is told, and goes on. */
export async function useTool(tools: Array<Tool<never>>, call: ToolCall, workspace: Workspace): Promise<ToolResult> {
	try {
		if (call.name === unreadableCallName) {
			throw new Error('Your tool call could not be read. Name one of your tools, and give its input as JSON.');
		}

		const tool = tools.find(({name}) => name === call.name);
		if (!tool) {
			throw new Error(`There is no tool "${call.name}". The tools are: ${tools.map(({name}) => name).join(', ')}.`);
		}

		const input = await inputFor(tool, call.input);
		// eslint-disable-next-line @typescript-eslint/no-unsafe-type-assertion -- The input is JSON from the model.
		const output = await tool.execute(input as never, {workspace});
		const text = typeof output === 'string' ? output : (JSON.stringify(output) ?? 'Done.');
		return {...clipAndFlag(text, limits.toolResultCharacters), failed: false};
	} catch (error) {
		if (error instanceof TrialFault) {
			throw error;
		}

		return {...clipAndFlag(`Error: ${messageOf(error)}`, limits.toolResultCharacters), failed: true};
	}
}

async function inputFor(tool: Tool<never>, text: string): Promise<unknown> {
	const input: unknown = JSON.parse(text.trim() || '{}');
	const checked = await standardOf(tool.parameters)?.validate(input);
	if (checked?.issues) {
		throw new Error(checked.issues.map(({path = [], message}) => `${path.join('.')}: ${message}`).join('; '));
	}

	return checked ? checked.value : input;
}
