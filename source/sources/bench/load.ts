import {holdFixtures} from '../cells/held-files.js';
import {subjectsOf} from '../cells/matrix.js';
import {versionsOf} from '../cells/packages.js';
import {filesOfCells, planCells} from '../cells/plan-cells.js';
import {applyOverrides} from '../../core/plan/apply-overrides.js';
import {fingerprintOf, hashOf} from '../../core/plan/hash.js';
import type {Overrides, Task} from '../../core/plan/plan.js';
import {messageOf} from '../../support/input-error.js';
import {withoutSecretValues} from '../../support/secrets.js';
import {checksFileIn} from '../reference/checks-file.js';
import {workerExecutor} from '../worker-executor.js';
import type {LoadContext, Source} from '../source.js';
import type {TrialJob} from '../trial-host.js';
import type {Hidden} from '../../world/grading/hidden.js';
import {stopBundler} from './bundle.js';
import type {DescribedTask} from './description.js';
import {bundleForTrials} from './lean-files.js';
import {partsOfBench} from './parts.js';
import type {ReadBench} from './read.js';
import {ReplayTraits} from './replay-traits.js';
import {misspeltMeasures} from './syntax/misspelt-measures.js';
import {Starts} from './starts.js';
import {TaskCode} from './task-code.js';
import {extraHashesOf, Templates, type Recipe} from './templates.js';
import type {TestJob} from './worker/run-test.js';

/** Turns a bench's tests into a plan. */
export function loadBench(bench: ReadBench, overrides: Overrides, {scratch, origin}: LoadContext): Source {
	const {root, description, measures, hasher, needsNewWorkers, blame} = bench;
	const templates = new Templates(root, {scratch, origin});
	const fixtures = holdFixtures(root, scratch);
	const code = new TaskCode(bench, fixtures);
	const sandbox = hashOf([description.settings.sandbox, withoutSecretValues(description.sandboxValues)]);
	const blaming = <Result>({place}: DescribedTask, work: () => Result): Result => {
		try {
			return work();
		} catch (error) {
			throw blame(messageOf(error), ['workspace'], place);
		}
	};

	const located = new Map(
		description.tasks.map(task => [task.id, {task, ...blaming(task, () => templates.locate(task.workspace))}]),
	);
	const sealed = new Set([...bench.sealed, ...[...located.values()].flatMap(({hiddenFolders}) => hiddenFolders)]);
	const workspaceFolders = [...new Set([...located.values()].flatMap(({folder}) => folder ?? []))];
	const whereabouts = new Map<string, {recipe: Recipe; hidden?: Hidden}>();

	/** This reads the task's workspace, so it is done only for the tasks that have been chosen. */
	function hashOfTask(id: string): string {
		const found = located.get(id)!;
		const {timeoutMs, workspace} = found.task;
		const recipe = blaming(found.task, () => templates.recipeFor(workspace, found));
		const hidden = blaming(found.task, () => found.hidden && templates.holdHidden(found.hidden));
		whereabouts.set(id, {recipe, hidden});
		// Folders count by what is in them, not by their paths.
		return hashOf([
			id,
			sandbox,
			code.identityOf(found.task),
			timeoutMs,
			workspace.files,
			{...workspace.tests, hidden: hidden?.to},
			recipe.source?.filesHash ?? hasher.folder(undefined),
			hasher.folder(hidden?.from),
			...extraHashesOf(recipe),
		]);
	}

	/** What set-up and the test give the agent is known only as they run, and each request's record covers it. */
	function givenHashOf(id: string): string {
		const {source, prepare} = whereabouts.get(id)!.recipe;
		return hashOf([source?.key, prepare, located.get(id)!.task.workspace.files]);
	}

	const everyTask = description.tasks.map(({id, tags, timeoutMs, wrongSolutions}): Task => ({
		id,
		hash: '',
		tags,
		timeoutMs,
		wrongSolutions,
		check: wrongSolutions === undefined ? undefined : {verdict: 'unchecked'},
	}));
	const {cells, cellJobs, formerHashOf} = planCells(description.cells, {
		root,
		origin,
		subjects: subjectsOf(overrides),
		isReference: overrides.reference,
		sealed: [...sealed],
		templates: workspaceFolders,
		scratch,
		variables: description.settings.sandbox.env,
		hasher,
		idleAxes: bench.idleAxes,
		blame,
	});
	const {settings} = description;
	const packages = versionsOf(hasher.packages());
	const externals = hasher.externalPackages();
	const chosen = applyOverrides({bench: bench.about, measures, tasks: everyTask, cells, settings, packages}, overrides);
	const tasks = chosen.tasks.map(task => ({...task, hash: hashOfTask(task.id), givenHash: givenHashOf(task.id)}));
	const starts = new Starts();
	const traits = new ReplayTraits(bench);
	const piecesOf = ({id}: Task) => code.piecesOf(located.get(id)!.task);
	return {
		plan: {...chosen, tasks, fingerprint: fingerprintOf({...chosen, tasks})},
		checksFile: checksFileIn(root),
		otherModels: description.judges,
		sandboxValues: description.sandboxValues,
		secretVariables: description.cells.map(({variables = {}}) => variables),
		sealed: [...sealed],
		workspaceFolders,
		needsSandbox: true,
		replayRules: {checksUnchanged: true, hashesMeasures: true, traitsOf: task => traits.of(piecesOf(task))},
		async loadUpgrade() {
			const {upgradeOfBench} = await import('../first-release/bench.js');
			return upgradeOfBench(bench, id => ({...located.get(id)!, ...whereabouts.get(id)!}), formerHashOf);
		},
		misspellings: bench.sources.flatMap(source => misspeltMeasures(source, measures)),
		skipped: description.skipped,
		warnings: description.isNarrowedByOnly
			? [`it.only or describe.only leaves out ${description.skipped} of this bench's tasks.`]
			: [],
		problems: [],
		parts: () => ({...partsOfBench(bench, filesOfCells(cellJobs.values())), makePaths: () => templates.pathsToSend()}),
		async start(runtime) {
			await starts.make(
				[...whereabouts].map(([id, {recipe}]) => [id, recipe]),
				runtime,
			);
			const forTrials = await bundleForTrials(
				bench,
				tasks.map(({id}) => located.get(id)!.task),
				{pool: runtime.pool, scratch, fixtures},
			);
			return workerExecutor(
				{
					measures,
					prepare({task, cell, replay}) {
						const {hidden} = whereabouts.get(task.id)!;
						const {file, row} = located.get(task.id)!.task;
						const wanted = {id: task.id, index: row?.index, ...forTrials.sent.get(task.id)};
						const input: Omit<TestJob, keyof TrialJob> = {
							bundle: forTrials.file,
							needsNewWorkers,
							file,
							wanted,
							hidden,
							keepsNoFiles: settings.retain === 'never',
							reach: replay && traits.reachOf(piecesOf(task), cell.id),
						};
						const cellJob = cellJobs.get(cell.id)!;
						const livePackages = [...(cellJob.livePackages ?? []), ...externals];
						return {name: 'test', start: starts.of(task.id), input: {...input, ...cellJob, livePackages}};
					},
				},
				runtime,
			);
		},
		stopBundler,
		async close() {
			starts.close();
		},
	};
}
