import type {Tool} from './tool.js';

export const workspaceToolNames = ['shell', 'read', 'write', 'edit'] as const;

export type AgentOptions = {
	/** The cell's name. @default 'agent' */
	name?: string;
	system?: string;
	/** The author's own tools. They run as the author's code, outside the sandbox. */
	tools?: Array<Tool<never>>;
	/** Which of the built-in tools to offer. By default, all. */
	workspaceTools?: Array<typeof workspaceToolNames[number]>;
	/** Model calls in one request. @default 50 */
	maxTurns?: number;
	temperature?: number;
	/** Output tokens in one reply. */
	maxTokens?: number;
	reasoningEffort?: string;
};

export type AgentDefinition = {kind: 'agent'; type: 'builtin'} & AgentOptions;

/** The built-in agent: a streaming tool loop in the trial's sandbox. */
export function Agent(options: AgentOptions = {}): AgentDefinition {
	return {...options, kind: 'agent', type: 'builtin'};
}

export type Reply = {
	/** The agent's last message. */
	text: string;
	/** Anything but `done` is the agent's own failing, and is there to be scored. */
	stopReason: 'done' | 'max-turns' | 'length' | 'context' | 'refusal';
};

export type TrialAgent = {
	/** Asks, and waits until the agent stops. A second request goes on with the same conversation. */
	request: (prompt: string) => Promise<Reply>;
};
