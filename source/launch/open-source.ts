import process from 'node:process';
import {benchEnvironment, locateBench} from '../bench/locate.js';
import type {Overrides} from '../plan/plan.js';
import {withStoredChecks} from '../reference/stored-checks.js';
import {locateSuite} from '../suite/locate.js';
import {InputError} from '../support/input-error.js';
import {builtFile} from '../support/installation.js';
import {findSecrets, redactText, type Secrets} from '../support/secrets.js';
import {WorkerPool} from '../workers/pool.js';
import {createScratch} from '../workers/scratch.js';
import type {Source} from '../workers/source.js';
import {addressesFor} from './addresses.js';

/** A source that has been found, and not yet read. */
export type Located = {root: string; load: (overrides: Overrides, means: {pool: WorkerPool; scratch: string}) => Promise<Source>};

export type OpenSource = Source & {
	root: string;
	environment: NodeJS.ProcessEnv;
	secrets: Secrets;
	pool: WorkerPool;
	scratch: string;
	close: () => Promise<void>;
};

/** The suite or the bench in a folder; with none given, the one that this folder is in. */
export function locate(directory: string | undefined): Located {
	const suite = locateSuite(directory);
	if (suite) {
		return {root: suite.root, load: async overrides => (await import('../suite/load.js')).loadSuite(suite, overrides)};
	}

	const bench = locateBench(directory);
	return {root: bench.root, load: async (overrides, means) => (await import('../bench/load.js')).loadBench(bench, overrides, means)};
}

/** A loaded source, with the workers and the temporary folder that it needs until it is closed. */
export async function openSource({root, load}: Located, overrides: Overrides): Promise<OpenSource> {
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
		// It boots while the source is being read.
		pool.warm();
		const source = await load(overrides, {pool, scratch: scratch.directory});
		const plan = await withStoredChecks(source.plan, root);
		plan.settings.addresses = addressesFor(plan, source.judges, environment);
		return {
			...source, plan, secrets: secretsOf(source, environment), root, environment, pool, scratch: scratch.directory, close,
		};
	} catch (error) {
		await close();
		throw error instanceof InputError ? new InputError(redactText(error.message, findSecrets(environment, []))) : error;
	}
}

function secretsOf({plan, judges, sandboxValues, agentVariables}: Source, environment: NodeJS.ProcessEnv): Secrets {
	const keyNames = [...plan.cells.map(({engine}) => engine), ...judges].flatMap(engine => typeof engine?.apiKeyEnv === 'string' ? [engine.apiKeyEnv] : []);
	return [environment, sandboxValues, ...agentVariables].flatMap(variables => findSecrets(variables, keyNames)).toSorted((a, b) => b.value.length - a.value.length);
}
