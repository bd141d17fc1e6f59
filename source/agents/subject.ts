import {connect, type TrialScope} from '../engines/connect.js';
import type {Engine} from '../engines/define.js';
import {TrialFault} from '../trial/fault.js';
import type {Workspace} from '../workspace/types.js';
import type {World} from '../workspace/world.js';
import {builtinAgent} from './builtin-agent.js';
import type {AgentDefinition, Reply, TrialAgent} from './define.js';

export type AgentScope = TrialScope & {world: World; workspace: Workspace};

export type Subject = {agent: TrialAgent; isBusy: () => boolean};

/** A cell's agent as a test sees it. It boots at the first request. */
export function createSubject(cell: {agent: AgentDefinition; engine?: Engine}, scope: AgentScope, onActing: () => void): Subject {
	let booted: TrialAgent | undefined;
	let last: Promise<unknown> = Promise.resolve();
	let pending = 0;

	function boot(): TrialAgent {
		if (!cell.engine) {
			throw new TrialFault({kind: 'boot', cause: 'harness', message: 'The agent has no model. Set "model" in bench.config.ts, or pass --model <provider>/<id>.'});
		}

		return builtinAgent(cell.agent, connect(cell.engine, scope), scope);
	}

	async function answer(prompt: string): Promise<Reply> {
		try {
			booted ??= boot();
			scope.world.beginAgent();
			onActing();
			return await booted.request(prompt);
		} catch (error) {
			if (error instanceof TrialFault) {
				scope.link.fail(error.fault, booted ? undefined : 'cell');
			}

			throw error;
		} finally {
			scope.world.isAgentAtWork = false;
			pending--;
		}
	}

	return {
		isBusy: () => pending > 0,
		agent: {
			async request(prompt) {
				if (typeof prompt !== 'string') {
					throw new TypeError(`agent.request() takes the prompt as text, but got ${typeof prompt}.`);
				}

				// One conversation: requests made together take turns.
				pending++;
				const reply = last.then(async () => answer(prompt));
				last = reply.catch(() => undefined);
				return reply;
			},
		},
	};
}
