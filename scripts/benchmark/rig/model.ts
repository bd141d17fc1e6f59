import {fork} from 'node:child_process';
import {once} from 'node:events';
import path from 'node:path';
import type {Scope} from '../measure.js';

/** Since the last reset. `questions` counts the different ones. */
export type Counts = {requests: number; mostAtOnce: number; questions: number};

export type Model = Awaited<ReturnType<typeof startModel>>;

/** In a process of its own, so that its work is charged to no contender and waits on no sampler. */
export async function startModel(scope: Scope) {
	const server = fork(path.join(import.meta.dirname, 'model-server.js'), {execArgv: [], env: {}});
	scope.teardown(() => server.kill());
	const [port] = await once(server, 'message');
	return {
		baseUrl: `http://127.0.0.1:${port}/v1`,
		async send(command: 'count' | 'reset' | 'hold' | 'release'): Promise<Counts> {
			server.send(command);
			return (await once(server, 'message'))[0];
		},
	};
}
