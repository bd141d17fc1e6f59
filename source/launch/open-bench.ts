import process from 'node:process';
import type {LoadedBench} from '../bench/load.js';
import {benchEnvironment, type BenchFiles} from '../bench/locate.js';
import type {Overrides} from '../plan/plan.js';
import {InputError} from '../support/input-error.js';
import {builtFile} from '../support/installation.js';
import {findSecrets, redactText, type Secrets} from '../support/secrets.js';
import {WorkerPool} from '../workers/pool.js';
import {createScratch} from '../workers/scratch.js';
import {addressesFor} from './addresses.js';

export type OpenBench = LoadedBench & {
	root: string;
	environment: NodeJS.ProcessEnv;
	secrets: Secrets;
	pool: WorkerPool;
	scratch: string;
	close: () => Promise<void>;
};

function secretsOf({plan, judges, sandboxValues}: LoadedBench, environment: NodeJS.ProcessEnv): Secrets {
	const keyNames = [...plan.cells.map(({engine}) => engine), ...judges].flatMap(engine => typeof engine?.apiKeyEnv === 'string' ? [engine.apiKeyEnv] : []);
	return findSecrets({...sandboxValues, ...environment}, keyNames);
}

/** A loaded bench, with the workers and the temporary folder that it needs until it is closed. */
export async function openBench(files: BenchFiles, overrides: Overrides): Promise<OpenBench> {
	const {root} = files;
	const environment = benchEnvironment(root, process.env);
	const scratch = createScratch();
	const pool = new WorkerPool({
		entry: builtFile('worker.js'), cwd: root, environment, mark: scratch.mark,
	});
	const close = async (): Promise<void> => {
		await pool.close();
		scratch.close();
	};

	try {
		// It boots while the bundler and the parser load.
		pool.warm();
		const {loadBench} = await import('../bench/load.js');
		const loaded = await loadBench(files, overrides, {pool, scratch: scratch.directory});
		loaded.plan.settings.addresses = addressesFor(loaded.plan, loaded.judges, environment);
		return {
			...loaded, secrets: secretsOf(loaded, environment), root, environment, pool, scratch: scratch.directory, close,
		};
	} catch (error) {
		await close();
		throw error instanceof InputError ? new InputError(redactText(error.message, findSecrets(environment, []))) : error;
	}
}
