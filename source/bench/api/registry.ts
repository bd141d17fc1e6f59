import type {TrialAgent} from '../../agents/define.js';
import type {Fixtures, Workspace} from '../../workspace/types.js';
import type {WorkspaceConfig} from './define-bench.js';
import {titleForRow} from './row-title.js';

export type TestContext = {
	workspace: Workspace;
	agent: TrialAgent;
	fixtures: Fixtures;
	/** The matrix's values for this trial, by key. */
	cell: {id: string} & Record<string, any>;
	/** The task's id. */
	task: string;
	/** Counts from 1. */
	attempt: number;
};

/** Stands in for the agent: a shell command, or a function. What it prints, or the text that it returns, is the reply. */
export type TaskSolution = string | ((context: Omit<TestContext, 'agent'> & {prompt: string}) => unknown);

export type TestOptions = {
	workspace?: string | WorkspaceConfig;
	timeout?: string | number;
	tags?: string[];
	/** Under `run --reference`, this must pass; each wrong solution, and doing nothing, must fail. */
	reference?: TaskSolution;
	wrong?: TaskSolution | TaskSolution[];
};

type Body = (context: TestContext) => unknown;
type RowBody<Row> = (row: Row, context: TestContext) => unknown;
type Mode = 'run' | 'skip' | 'only';

type Declare = {
	(title: string, body: Body): void;
	(title: string, options: TestOptions, body: Body): void;
	/** One task a row. The title may use `$key`, `%s` and `%#`. */
	each: <Row>(rows: readonly Row[]) => {
		(title: string | ((row: Row) => string), body: RowBody<Row>): void;
		(title: string | ((row: Row) => string), options: TestOptions | ((row: Row) => TestOptions), body: RowBody<Row>): void;
	};
};

type Group = (title: string, body: () => void) => void;

export type Test = {id: string; mode: Mode; options: TestOptions; body: Body; row?: unknown; declaredAt?: Error};

let collection: {tests: Test[]; groups: Array<{title: string; mode: Mode}>; notesPlaces: boolean} | undefined;

/** The tests that are declared while `load` runs. Noting where each was declared is slow, and only errors need it. */
export async function collectTests(load: () => Promise<unknown>, {notesPlaces = false} = {}): Promise<Test[]> {
	const tests: Test[] = [];
	collection = {tests, groups: [], notesPlaces};
	try {
		await load();
		return tests;
	} finally {
		collection = undefined;
	}
}

function current(name: string): NonNullable<typeof collection> {
	if (!collection) {
		throw new Error(`${name}() belongs at the top level of a tests/*.bench.ts file, or in a describe().`);
	}

	return collection;
}

function add({id: title, mode, options, body, row}: Test): void {
	const {tests, groups, notesPlaces} = current('it');
	if (typeof title !== 'string' || title.trim() === '' || (typeof body !== 'function' && mode !== 'skip')) {
		throw new TypeError('it() takes a title, options if you like, and a function.');
	}

	const modes = new Set([mode, ...groups.map(group => group.mode)]);
	tests.push({
		id: [...groups.map(group => group.title), title].join(' › '),
		mode: (['skip', 'only'] as const).find(candidate => modes.has(candidate)) ?? 'run',
		options,
		body,
		row,
		declaredAt: notesPlaces ? new Error('declared') : undefined,
	});
}

function split<Options, Run>(rest: unknown[]): [Options, Run] {
	if (rest.length > 1 && typeof rest[1] !== 'function') {
		throw new TypeError('it() takes its options before its function: it(title, {timeout: \'5m\'}, async () => {…}).');
	}

	return (rest.length > 1 ? rest : [{}, rest[0]]) as [Options, Run];
}

function declarer(mode: Mode): Declare {
	const declare = (title: string, ...rest: unknown[]): void => {
		const [options, body] = split<TestOptions, Body>(rest);
		add({
			id: title, mode, options, body,
		});
	};

	declare.each = <Row>(rows: readonly Row[]) => (title: string | ((row: Row) => string), ...rest: unknown[]): void => {
		const [options, body] = split<TestOptions | ((row: Row) => TestOptions), RowBody<Row>>(rest);
		for (const [index, row] of [...rows].entries()) {
			add({
				id: typeof title === 'function' ? title(row) : titleForRow(title, row, index),
				mode,
				options: typeof options === 'function' ? options(row) : options,
				body: context => body(row, context),
				row,
			});
		}
	};

	return declare;
}

function grouper(mode: Mode): Group {
	return (title, body: () => unknown) => {
		const {groups} = current('describe');
		groups.push({title, mode});
		try {
			if (body() instanceof Promise) {
				throw new TypeError('The function of a describe() cannot be async, or its later tests would be lost. Await at the top of the file.');
			}
		} finally {
			groups.pop();
		}
	};
}

/** Declares a task. Its title is its id. */
export const it: Declare & {skip: Declare; only: Declare} = Object.assign(declarer('run'), {skip: declarer('skip'), only: declarer('only')});

export const describe: Group & {skip: Group; only: Group} = Object.assign(grouper('run'), {skip: grouper('skip'), only: grouper('only')});
