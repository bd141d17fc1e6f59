import fs from 'node:fs';
import path from 'node:path';
import type {Description} from '../bench/description.js';
import {partsOfBench} from '../bench/parts.js';
import type {ReadBench} from '../bench/read.js';
import {describeCells} from '../cells/describe-cells.js';
import {subjectsOf} from '../cells/matrix.js';
import {filesOfCells} from '../cells/plan-cells.js';
import {addressed} from '../engines/providers.js';
import {applyOverrides} from '../plan/apply-overrides.js';
import {hashOf} from '../plan/hash.js';
import type {Measure, Overrides, Plan} from '../plan/plan.js';
import {settingsOf} from '../plan/settings.js';
import {InputError, messageOf} from '../support/input-error.js';
import {isWithin} from '../support/paths.js';
import {WorkerPool} from '../workers/pool.js';
import type {Means, Source} from '../workers/source.js';
import {datasetProblems, datasetWarnings, type Situation} from './advice.js';
import {builtIns, codeOfDataset} from './built-in.js';
import {
	chooseDataset, datasetFlagsOf, describeDataset, wantsDataset, type DescribedDataset,
} from './choice.js';
import {datasetExecutor, type DatasetRun} from './executor.js';
import {findDataFile} from './find-file.js';
import {takeIn, type Intake, type IntakeRequest} from './intake.js';
import {planDatasetCells} from './plan-cells.js';
import {ScenarioStore} from './scenario-store.js';
import type {IntakeJob} from './worker/run-intake.js';
import {worldOfDataset} from './world.js';

const usualRecalledTurns = 10;

/** What a run with no bench has in place of one. */
function withoutBench(overrides: Overrides): Pick<Description, 'cells' | 'settings' | 'sandboxValues' | 'hasSetup' | 'judges'> & {dataset: DescribedDataset} {
	return {
		cells: describeCells({}, subjectsOf(overrides)), settings: settingsOf({}), sandboxValues: {}, hasSetup: false, judges: [], dataset: describeDataset(chooseDataset({}, overrides)),
	};
}

/** Turns a dataset into a plan, with or without a bench around it. */
export async function loadDataset(root: string, bench: ReadBench | undefined, overrides: Overrides, means: Means): Promise<Source> {
	const description = bench?.description ?? withoutBench(overrides);
	const chosen = description.dataset!;
	const file = findDataFile(chosen, root, means.environment);
	const code = await codeOfDataset(chosen.name);
	const declared = chosen.measures ?? code.evaluator.measures;
	const takesJudge = chosen.measures !== undefined || code.needsJudge !== undefined || declared.some(({needsJudge}) => needsJudge);
	const hasMemory = description.cells.some(({axes}) => axes.memory === 'on');
	const engines = {
		judge: takesJudge ? chosen.engines.judge : undefined,
		user: code.converse && (chosen.engines.user ?? description.cells.find(({engine}) => engine)?.engine),
		embeddings: hasMemory ? chosen.engines.embeddings : undefined,
	};
	const world = bench && worldOfDataset(bench, means.scratch);
	const limit = overrides.limit ?? chosen.limit;
	const request: IntakeRequest = {
		file,
		directory: means.scratch,
		shared: hashOf([chosen.name, chosen.measures && bench!.hasher.configCode(['dataset', 'evaluator']), engines.judge && [engines.judge.provider, engines.judge.model], world?.hash]),
		most: overrides.tasks ?? overrides.tags ? undefined : limit,
	};
	const job = {
		bundle: bench?.bundle.file, flags: datasetFlagsOf(overrides), needsNewWorkers: bench?.needsNewWorkers ?? false, isDeterministic: overrides.deterministic ?? true, user: engines.user,
	};
	const intake = chosen.hasLoader ? await takeInByWorker(means.pool, {...job, root, request}) : await takeIn(code.loader, request, code.needsJudge);
	const isHidden = intake.counts.answers === 0 && !chosen.measures && !code.converse;
	const measures = (isHidden ? [] : declared).filter(({needsJudge}) => !needsJudge || engines.judge).map(({needsJudge: _, ...measure}): Measure => ({objective: 'maximize', ...measure}));
	const memory = {url: overrides.memoryUrl ?? chosen.memory.url, turns: chosen.memory.turns ?? usualRecalledTurns};
	const facts = {
		name: chosen.name ?? path.basename(file),
		isDeterministic: job.isDeterministic,
		judge: engines.judge?.model,
		user: engines.user?.model,
		memory: hasMemory ? {store: memory.url === undefined ? 'SQLite' : 'PostgreSQL', embeddings: engines.embeddings?.model, turns: memory.turns} : undefined,
		crossCategories: chosen.name === undefined ? undefined : builtIns[chosen.name]!.crossCategories,
	};
	const sealed = [...bench?.sealed ?? [path.join(root, '.bench'), path.join(root, '.env')], ...secretsOfData(file, root)];
	const {cells, setups} = planDatasetCells(description.cells, {
		root, origin: means.origin, subjects: subjectsOf(overrides), sealed, templates: world?.template ? [world.template] : [], codeAt: at => bench!.hasher.configCode(at), blame: bench?.blame ?? (message => new InputError(message)),
	}, {conditions: [facts.isDeterministic, engines.user], memoryConditions: facts.memory, hasAuthorsCode: chosen.measures !== undefined || chosen.hasScripts || description.hasSetup});
	const plan = applyOverrides({
		bench: aboutOf(bench, chosen, file, overrides), dataset: facts, measures, tasks: intake.tasks, cells, settings: description.settings,
	}, {...overrides, limit});
	const situation: Situation = {
		name: facts.name, cells, setups: [...setups.values()], intake, engines: {...engines, ...chosen.engines}, measures, isConversation: Boolean(code.converse), takesJudge, attachments: code.converse ? [] : intake.files,
	};
	const run: DatasetRun = {
		name: chosen.name, code, store: new ScenarioStore(means.scratch, intake), cells: setups, measures, engines, isDeterministic: job.isDeterministic, recalledTurns: memory.turns, job, template: world?.template,
	};
	return {
		plan,
		asides: [...description.judges, ...Object.values(engines).filter(engine => engine !== undefined)],
		sandboxValues: description.sandboxValues,
		secretVariables: [...description.cells.map(({variables = {}}) => variables), {memory: memory.url ?? ''}],
		sealed,
		needsSandbox: description.hasSetup || plan.cells.some(({id, agent}) => setups.get(id)!.hasWorkspace || Array.isArray(agent.tools)),
		misspellings: [],
		skipped: 0,
		warnings: datasetWarnings(situation),
		problems: datasetProblems(situation),
		parts() {
			const paths = [file, ...intake.files, ...filesOfCells([...setups.values()].map(({job}) => job))];
			return {...bench ? partsOfBench(bench, paths) : {paths}, dataFile: file};
		},
		async start(runtime) {
			run.memory = hasMemory ? await (await import('./memory/open.js')).openMemory({url: memory.url, directory: path.join(root, '.bench'), embeddings: engines.embeddings && addressed(engines.embeddings, runtime.environment)}) : undefined;
			return datasetExecutor(run, runtime);
		},
		async close() {
			run.store.close();
			await run.memory?.close();
		},
	};
}

async function takeInByWorker(pool: WorkerPool, job: IntakeJob): Promise<Intake> {
	try {
		return await pool.run<Intake>('intake', job);
	} catch (error) {
		throw new InputError(messageOf(error));
	}
}

/** A run of a bench's own dataset goes by the bench's name. Any other goes by the dataset's, so that history keeps them apart. */
function aboutOf(bench: ReadBench | undefined, {name}: DescribedDataset, file: string, overrides: Overrides): Plan['bench'] {
	return bench && !wantsDataset(overrides) ? bench.about : {name: name ?? 'questions', version: path.basename(file)};
}

/** A sandbox shows the system's folders, so one that holds the answers must be hidden. */
function secretsOfData(file: string, root: string): string[] {
	const folder = path.dirname(fs.realpathSync(file));
	return /^\/(?:usr|opt|etc)\/./.test(folder) && !isWithin(root, folder) ? [file, folder] : [file];
}
