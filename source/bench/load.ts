import path from 'node:path';
import {planCells} from '../cells/plan-cells.js';
import {applyOverrides} from '../plan/apply-overrides.js';
import {hashOf} from '../plan/hash.js';
import type {
	Measure, Overrides, Task,
} from '../plan/plan.js';
import {InputError, messageOf} from '../support/input-error.js';
import {shownPath} from '../support/paths.js';
import type {WorkerPool} from '../workers/pool.js';
import type {Source} from '../workers/source.js';
import type {TrialJob} from '../workers/trial-host.js';
import type {Hidden} from '../workspace/grading-tree.js';
import {bundleBench} from './bundle.js';
import type {Described, Description, Mistake} from './description.js';
import {writeGeneratedTypes} from './generated-types.js';
import {BenchHasher, isLocal} from './hashes.js';
import type {BenchFiles} from './locate.js';
import {placeInConfig} from './syntax/config-nodes.js';
import {misspeltMeasures} from './syntax/misspelt-measures.js';
import {readSchema} from './syntax/read-schema.js';
import {loadsUnbundled, parseSource, type SourceFile} from './syntax/source-file.js';
import {Templates} from './templates.js';
import type {DescribeJob} from './worker/describe.js';
import type {TestJob} from './worker/run-test.js';

const loadTimeoutMs = 60_000;

/** Turns a bench's folder into a plan. The author's code runs in a worker, here as in a trial. */
export async function loadBench(bench: BenchFiles, overrides: Overrides, {pool, scratch}: {pool: WorkerPool; scratch: string}): Promise<Source> {
	const {root} = bench;
	const bundle = await bundleBench(bench, scratch);
	const config = bench.config === undefined ? undefined : parseSource(bench.config);
	const subjects = {models: overrides.models, agents: overrides.agents};
	const [described, measures] = await Promise.all([describe(pool, {bundle: bundle.file, root, subjects}), config ? readSchema(config) : []]);
	writeGeneratedTypes(root, measures);
	if ('mistakes' in described) {
		throw explained(described.mistakes, config);
	}

	const {description} = described;
	const hasher = new BenchHasher(root, bundle.inputs, config);
	const templates = new Templates(root, scratch);
	const shared = sharedHash(description, measures, hasher, root);
	const sealed = new Set(['fixtures', 'tests', '.bench', '.env'].map(name => path.join(root, name)));
	const whereabouts = new Map<string, {file: string; template?: string; hidden?: Hidden}>();

	const tasks = description.tasks.map(({id, file, place, tags, timeoutMs, workspace, rowHash, wrongSolutions}): Task => {
		try {
			const {template, hidden, hiddenSource} = templates.copyFor(workspace);
			whereabouts.set(id, {file, template, hidden});
			sealed.add(hiddenSource ?? path.join(root, 'fixtures'));
			// Folders count by what is in them, not by their paths.
			const grading = {...workspace.tests, hidden: hidden?.to};
			const hash = hashOf([id, shared, hasher.code(file), rowHash, timeoutMs, workspace.files, grading, hasher.folder(template), hasher.folder(hidden?.from)]);
			return {
				id, hash, tags, timeoutMs, wrongSolutions, check: wrongSolutions === undefined ? undefined : {verdict: 'unchecked'},
			};
		} catch (error) {
			throw explained([{message: messageOf(error), place, path: ['workspace']}], config);
		}
	});
	const sources = Object.keys(bundle.inputs).filter(file => isLocal(file) && /\.[cm]?[jt]s$/.test(file)).map(file => parseSource(path.join(root, file)));
	const needsNewWorkers = sources.some(source => loadsUnbundled(source));
	const {cells, cellJobs} = planCells(description.cells, {
		root,
		subjects,
		isReference: overrides.reference,
		sealed: [...sealed],
		templates: [...new Set([...whereabouts.values()].flatMap(({template}) => template ?? []))],
		codeAt: at => hasher.configCode(at),
		blame: (message, at) => explained([{message, path: at}], subjects.agents ? undefined : config),
	});

	return {
		plan: applyOverrides({
			bench: bench.about, measures, tasks, cells, settings: description.settings,
		}, overrides),
		judges: description.judges,
		sandboxValues: description.sandboxValues,
		agentVariables: description.cells.map(({variables = {}}) => variables),
		sealed: [...sealed],
		misspellings: sources.flatMap(source => misspeltMeasures(source, measures)),
		skipped: description.skipped,
		warnings: description.isNarrowedByOnly ? [`it.only or describe.only leaves out ${description.skipped} of this bench's tasks.`] : [],
		problems: [],
		jobFor({task, cell}) {
			const {template, ...place} = whereabouts.get(task.id)!;
			const input: Omit<TestJob, keyof TrialJob> = {bundle: bundle.file, needsNewWorkers, ...place};
			return {name: 'test', template, input: {...input, ...cellJobs.get(cell.id)!}};
		},
	};
}

async function describe(pool: WorkerPool, job: DescribeJob): Promise<Described> {
	const signal = AbortSignal.timeout(loadTimeoutMs);
	let loading = 'the bench';
	try {
		return await pool.run<Described>('describe', job, {
			signal,
			link: {
				doing({text}) {
					loading = shownPath(path.join(job.root, text));
				},
			},
		});
	} catch (error) {
		throw new InputError(`${loading}: ${signal.aborted ? `still loading after ${loadTimeoutMs / 1000} s.` : `could not be loaded. ${messageOf(error)}`}`);
	}
}

/** What every task of the bench has in common. How a measure is worded is no part of it. */
function sharedHash({hasSetup, settings, sandboxValues}: Description, measures: Measure[], hasher: BenchHasher, root: string): string {
	return hashOf([
		measures.map(({description: _, unit: __, ...measure}) => measure),
		hasSetup && hasher.configCode(['setup']),
		settings.sandbox,
		sandboxValues,
		hasher.folder(path.join(root, 'fixtures')),
	]);
}

function explained(mistakes: Mistake[], config: SourceFile | undefined): InputError {
	const lines = mistakes.map(({message, place, path: at}) => {
		const where = place ? shownPath(place) : config && placeInConfig(config, at ?? []);
		return where ? `${where}: ${message}` : message;
	});
	return new InputError([...new Set(lines)].slice(0, 10).join('\n'));
}
