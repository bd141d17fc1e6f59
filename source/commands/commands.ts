import type {FlagName, Flags} from './flags.js';

/** Resolves to the exit code. */
export type Action = (input: string[], flags: Flags) => Promise<number>;

export type CommandSpec = {parameters: string[]; help: string; flags: FlagName[]; alias?: string; load: () => Promise<{default: Action}>};

/** Each is loaded only when it is asked for. */
export const commands: Record<string, CommandSpec> = {
	init: {
		parameters: ['<dir>'], help: 'Make a bench that runs with no key', flags: ['template'], load: async () => import('./init.js'),
	},
	list: {
		parameters: ['[dir]'], help: 'Show a bench\'s tasks, cells and measures', flags: ['task', 'tag', 'cell', 'model', 'agent', 'json'], load: async () => import('./list.js'),
	},
	run: {
		parameters: ['[dir]'],
		help: 'Run a bench in the live grid',
		flags: ['task', 'tag', 'cell', 'model', 'agent', 'trials', 'concurrency', 'timeout', 'budget', 'trialBudget', 'price', 'min', 'max', 'sandbox', 'resume', 'run', 'dryRun', 'plain', 'json'],
		load: async () => import('./run.js'),
	},
	result: {
		parameters: ['[run]'], alias: 'show', help: 'Print a run\'s result; by default the latest', flags: ['json', 'min', 'max'], load: async () => import('./result.js'),
	},
};
