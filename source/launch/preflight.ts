import path from 'node:path';
import {accessTo, isOpenRouter} from '../engines/providers.js';
import {missingPriceMessage, PriceBook} from '../money/price-book.js';
import type {Tariff} from '../money/tariff.js';
import type {EngineSpec, Overrides, Plan} from '../plan/plan.js';
import {checkGates} from '../results/gates.js';
import {chooseSandbox} from '../sandbox/choose.js';
import type {SandboxSetup} from '../sandbox/types.js';
import {InputError} from '../support/input-error.js';
import {shownPath} from '../support/paths.js';
import type {OpenBench} from './open-bench.js';

export type ModelCheck = {
	model: string;
	key?: {variable: string; isSet: boolean; isNeeded: boolean};
	price?: {input: number; output: number; source: Tariff['source']};
	isPricedByProvider: boolean;
};

export type Preflight = {
	models: ModelCheck[];
	prices: PriceBook;
	sandbox?: SandboxSetup;
	/** Any one of these keeps the run from starting. */
	problems: string[];
	warnings: string[];
};

/** Everything that can be known to be wrong before a cent is spent, all found in one go. */
export async function preflight(bench: OpenBench, plan: Plan, overrides: Overrides): Promise<Preflight> {
	const {settings} = plan;
	checkGates(settings.gates, plan.measures);
	const prices = new PriceBook(settings.prices);
	const engines = [...new Map(plan.cells.flatMap(({engine}) => engine ? [[JSON.stringify(engine), engine] as const] : [])).values()];
	const isPaid = engines.some(({provider}) => provider !== 'mock');
	const problems: string[] = [];

	const [sandbox, models] = await Promise.all([
		chooseSandbox({
			requested: overrides.sandbox ?? 'auto',
			isRequired: isPaid,
			policy: settings.sandbox,
			secrecy: {root: bench.root, sealed: bench.sealed, scratch: bench.scratch},
			environment: {...bench.environment, ...bench.sandboxValues},
		}).catch((error: unknown) => {
			if (!(error instanceof InputError)) {
				throw error;
			}

			problems.push(error.message);
			return undefined;
		}),
		Promise.all(engines.map(async engine => checkModel(engine, prices, bench.environment))),
	]);

	const hasBudget = (settings.budget.totalUsd ?? settings.budget.perTrialUsd) !== undefined;
	problems.unshift(
		...models.filter(({key}) => key?.isNeeded && !key.isSet)
			.map(({model, key}) => `${key!.variable} is not set, and ${model} needs it. Export it, or put it in ${shownPath(path.join(bench.root, '.env'))}.`),
		...models.filter(({price}) => hasBudget && !price).map(({model}) => missingPriceMessage(model)),
		// Each such trial would be paid for and then lost. With Mock alone it is free to see that happen.
		...(isPaid ? bench.misspellings : []),
	);
	return {
		models, prices, sandbox, problems: [...new Set(problems)], warnings: warningsFor(bench, isPaid),
	};
}

async function checkModel(engine: EngineSpec, prices: PriceBook, environment: NodeJS.ProcessEnv): Promise<ModelCheck> {
	const access = accessTo(engine, environment);
	const tariff = await prices.tariffOf(engine);
	return {
		model: engine.model,
		key: access?.keyVariable === undefined ? undefined : {variable: access.keyVariable, isSet: access.key !== undefined, isNeeded: access.needsKey},
		price: tariff && {...tariff.ratesAt(0, new Date()), source: tariff.source},
		isPricedByProvider: isOpenRouter(engine),
	};
}

function warningsFor({misspellings, isNarrowedByOnly, skipped, plan, environment, sandboxValues}: OpenBench, isPaid: boolean): string[] {
	return [
		...(isPaid ? [] : misspellings),
		...(isNarrowedByOnly ? [`it.only or describe.only leaves out ${skipped} of this bench's tasks.`] : []),
		...plan.settings.sandbox.env.filter(name => (sandboxValues[name] ?? environment[name]) === undefined).map(name => `sandbox.env names ${name}, which is not set.`),
	];
}
