import path from 'node:path';
import process from 'node:process';
import {isPresetName, mismatchOf, presets, type Preset, type PresetName} from '../../agents/presets.js';
import type {WorkerConditions} from '../../core/events.js';
import {PriceBook} from '../../models/money/price-book.js';
import type {Overrides, Plan} from '../../core/plan/plan.js';
import {hasBudget} from '../../core/plan/settings.js';
import {isOutsider} from '../../core/plan/subjects.js';
import {checkGates} from '../../core/results/gates.js';
import type {ChosenSandbox} from '../../world/sandbox/choose.js';
import {ownCache} from '../../world/sandbox/describe-setup.js';
import {surroundingsOf} from '../../world/sandbox/surroundings.js';
import type {SandboxSetup} from '../../world/sandbox/types.js';
import {InputError} from '../../support/input-error.js';
import {suggest} from '../../support/nearest.js';
import {shownPath} from '../../support/paths.js';
import {version} from '../../support/version.js';
import {checkModels, presetModelsFor, presetNameOf, presetOf, type ModelCheck} from './check-models.js';
import {checkPresets} from './check-presets.js';
import type {OpenSource} from './open-source.js';

export type Preflight = {
	models: ModelCheck[];
	prices: PriceBook;
	/** Absent where none is needed, or none works. */
	sandbox?: SandboxSetup;
	needsSandbox: boolean;
	/** By preset, the model for a cell that names none, where its usual one has no price. */
	presetModels: Record<string, string>;
	/**
	Of the presets' programs, and of the image that tasks get for naming none. A model that was chosen for a preset is
	part of its version, so that no resume can change that.
	*/
	versions: Record<string, string>;
	/** A hash of what its sandboxes are given. */
	surroundings?: string;
	/** Any one of these keeps the run from starting. */
	problems: string[];
	warnings: string[];
};

/** With a queue, the runner needs only prices, and each worker all the rest. */
type Role = 'local' | 'runner' | 'worker';

/** Everything that can be known to be wrong before a cent is spent, all found in one go. */
export async function preflight(source: OpenSource, plan: Plan, overrides: Overrides, role: Role): Promise<Preflight> {
	const {settings, cells} = plan;
	checkGates(settings.gates, plan.measures);
	const prices = new PriceBook(settings.prices, source.environment);
	const presetModels = await presetModelsFor(plan, prices);
	const hasRealSubject = cells.some(cell => isOutsider(cell) || (cell.engine && cell.engine.provider !== 'mock'));
	const isPaid = hasRealSubject || source.otherModels.some(({provider}) => provider !== 'mock');
	const keyAdvice = {
		local: `Export it, or put it in ${shownPath(path.join(source.root, '.env'))}.`,
		worker: 'Export it where the worker starts.',
		runner: undefined,
	}[role];

	const {isRegrade, called, helpers} = modelsCalled(source, plan);
	const presetNames = [...new Set(cells.flatMap(cell => presetNameOf(cell) ?? []))];
	const [chosen, models] = await Promise.all([
		source.needsSandbox && role !== 'runner'
			? sandboxFor(source, overrides.sandbox ?? 'auto', hasRealSubject, presetNames)
			: undefined,
		checkModels(called, helpers, {prices, environment: source.environment, keyAdvice, presetModels}),
	]);
	const working = chosen instanceof InputError ? undefined : chosen;
	const sandbox = working?.setup;
	const programs = sandbox ? await checkPresets(presetNames, sandbox, source.scratch) : [];

	const problems = [
		...source.problems,
		...cells.flatMap(cell => (presetOf(cell) && mismatchOf(presetOf(cell)!, cell.engine)) ?? []),
		...(isRegrade ? [] : programs.flatMap(({problem}) => problem ?? [])),
		...models.flatMap(model => model.problems),
		// Each such trial would be paid for and then lost. With Mock alone it is free to see that happen.
		...(isPaid ? source.misspellings : []),
		...(chosen instanceof InputError ? [chosen.message] : []),
	];
	return {
		models,
		prices,
		presetModels,
		sandbox,
		needsSandbox: source.needsSandbox,
		versions: {
			...Object.fromEntries(
				programs.flatMap(({name, version}) =>
					version === undefined ? [] : [[name, withModel(version, presetModels[name])]],
				),
			),
			...(working?.defaultImage && {image: working.defaultImage}),
		},
		surroundings: source.needsSandbox ? surroundingsOf(source) : undefined,
		problems: [...new Set(problems)],
		warnings: [
			...(isPaid ? [] : source.misspellings),
			...source.warnings,
			...(working?.warnings ?? []),
			...(role === 'runner' ? [] : variableWarnings(source)),
			...models.flatMap(model => model.warnings),
			...standInWarnings(presetModels),
			...(isRegrade ? [] : priceWarnings(plan, models, overrides)),
			...budgetWarnings(called, sandbox),
		],
	};
}

/** A regrade calls only judges, so it needs neither the subjects' keys nor their programs. */
function modelsCalled({judges, otherModels}: OpenSource, plan: Plan) {
	if (plan.replay?.kind === 'regrade') {
		return {isRegrade: true, called: {...plan, cells: []}, helpers: judges ?? otherModels};
	}

	return {isRegrade: false, called: plan, helpers: otherModels};
}

export function conditionsHere({sandbox, versions}: Preflight): Omit<WorkerConditions, 'addresses'> {
	return {
		versions: {trialgrid: version, node: process.versions.node, ...versions},
		platform: `${process.platform} ${process.arch}`,
		sandbox: sandbox?.kind ?? 'unneeded',
	};
}

async function sandboxFor(
	source: OpenSource,
	requested: string,
	isRequired: boolean,
	presetNames: PresetName[],
): Promise<ChosenSandbox | InputError> {
	const {plan, root, sealed, scratch, environment, sandboxValues, staysOnHost = false, containers, taskImages} = source;
	// The cache has other tasks' workspaces, and datasets with their answers.
	const withAnswers = [...(source.workspaceFolders ?? []), ...ownCache(environment)];
	const {chooseSandbox} = await import('../../world/sandbox/choose.js');
	try {
		return await chooseSandbox({
			requested,
			isRequired,
			policy: plan.settings.sandbox,
			secrecy: {root, sealed, scratch, withAnswers},
			environment: {...environment, ...sandboxValues},
			staysOnHost,
			tasks: plan.tasks
				.filter(({imageProblem}) => imageProblem === undefined)
				.map(({id}) => ({id, limits: {}, ...containers?.get(id), image: taskImages?.images.get(id)})),
			programs: presetNames.map(name => ({name, package: presets[name].package})),
			engine: taskImages?.engine,
		});
	} catch (error) {
		if (error instanceof InputError) {
			return error;
		}

		throw error;
	}
}

function withModel(version: string, model: string | undefined): string {
	return model === undefined ? version : `${version} on ${model}`;
}

function standInWarnings(presetModels: Record<string, string>): string[] {
	return Object.keys(presetModels)
		.filter(name => isPresetName(name))
		.map(name => {
			const {title, usualModel}: Preset = presets[name];
			return (
				`${title} runs on ${presetModels[name]}: the budget needs a price, and its usual model, ${usualModel}, ` +
				'has none. To use that one, try: trialgrid prices --update'
			);
		});
}

function variableWarnings({plan, environment, sandboxValues}: OpenSource): string[] {
	return plan.settings.sandbox.env
		.filter(name => (sandboxValues[name] ?? environment[name]) === undefined)
		.map(name => `sandbox.env names ${name}, which is not set.`);
}

/** A price that no cell uses is probably a slip, unless an outside agent picks its model or the run is narrowed. */
function priceWarnings({cells, settings}: Plan, models: ModelCheck[], overrides: Overrides): string[] {
	const known = models.map(({model}) => model);
	const mayBeUsed =
		cells.some(cell => isOutsider(cell)) ||
		(overrides.cells ?? overrides.models ?? overrides.providers ?? overrides.dataset) !== undefined;
	return Object.keys(mayBeUsed ? {} : settings.prices)
		.filter(model => !known.includes(model))
		.map(model => `There is a price for "${model}", which no cell uses. ${suggest(model, known)}`);
}

function budgetWarnings(
	{cells, settings: {budget, sandbox: policy}}: Plan,
	sandbox: SandboxSetup | undefined,
): string[] {
	const isOpen = policy.network || policy.ports.length > 0 || sandbox?.kind === 'none';
	const uncovered = cells
		.filter(cell => cell.agent.type === 'function' || (isOutsider(cell) && isOpen))
		.map(({id}) => id);
	if (uncovered.length === 0 || !hasBudget(budget)) {
		return [];
	}

	return [
		`The budget covers only calls through the gateway. ${uncovered.join(', ')} can reach the network, ` +
			'and what it spends there with a key of its own is not covered.',
	];
}
