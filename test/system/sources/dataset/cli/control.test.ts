import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {cli, outcomes, temporaryFolder} from '../../../../helpers/bench.js';
import {hurriedHour} from '../../../../helpers/jumping-clock.js';
import {sameUsd} from '../../../../helpers/provider.js';
import {listProcesses, until} from '../../../../helpers/wait.js';
import {
	csv,
	from,
	locomo,
	model,
	priced,
	promptOf,
	readJson,
	sample,
	setUp,
} from '../../../../sources/dataset/cli/helpers.js';

const questions = fs.readFileSync(sample('questions.csv'), 'utf8');
const stallsOnFrance = request => (promptOf(request).includes('France') ? {hang: true} : {text: '-7'});

test('a plain run has no worker, no workspace and no database, and one of its trials can be aborted', async t => {
	const {cli, json, count, root, temporary, requests, runFile} = await setUp(t, stallsOnFrance);
	const running = cli('run', ...csv, ...model);
	t.teardown(() => running.kill());
	await until(() => count('trial-ended') === 3 && requests.length === 4);
	t.deepEqual(
		listProcesses().filter(({parent, command}) => parent === running.pid && command.includes('worker')),
		[],
	);
	t.deepEqual(
		fs.readdirSync(temporary, {recursive: true, encoding: 'utf8'}).filter(name => /workspace|\/\d+$/.test(name)),
		[],
	);
	t.deepEqual(
		fs.readdirSync(path.join(root, '.bench')).filter(name => name.includes('memory')),
		[],
	);

	t.like(await cli('abort', 'c1t1a1'), {exitCode: 0});
	t.like(await running, {exitCode: 0});
	t.like(outcomes(await json('result')), {1: 'cancelled/person', 3: {exactMatch: true}});
	t.deepEqual(
		['transcripts/c1t2a1-try-1.jsonl', 'trials/c1t2a1'].map(name => fs.existsSync(runFile(name))),
		[true, false],
	);
});

test('a trial that outlasts its time is unscored, and its call is cut off', async t => {
	const folder = await setUp(t, stallsOnFrance);
	const endHour = hurriedHour(t, folder);
	const running = folder.run(...csv, ...model, ...priced('m'), '--timeout', '1h', '--limit', '1');
	await until(() => folder.requests.length === 1);
	endHour();
	const result = await running;
	t.like(result, {
		trials: [{fault: {kind: 'timeout'}, observations: {}}],
		cells: [{measures: {exactMatch: {mean: null, bounds: [0, 1]}}}],
	});
	t.true(result.unsettledUsd > 0);
});

test('the total holds over subject and judge, and a resume from another folder asks only for the rest', async t => {
	const {run, root, env, provider} = await setUp(
		t,
		request => ({text: 'yes', output: request.model === 'j' ? 1000 : 10}),
		{files: {'data/q.csv': questions}},
	);
	const stopped = await run(
		'--dataset',
		'data/q.csv',
		...model,
		'--judge',
		'openai/j',
		...priced('m', 'j'),
		'--budget',
		'0.04',
		'--concurrency',
		'1',
	);
	t.like(stopped, {exitCode: 3, coverage: {completed: 2}});
	t.true(provider.bill.usd <= 0.04);

	const elsewhere = temporaryFolder(t);
	provider.requests.length = 0;
	t.like(await cli(['run', root, '--resume', '--budget', '5', '--output', 'out/'], {cwd: elsewhere, env}), {
		exitCode: 0,
	});
	t.deepEqual(
		provider.requests.map(request => request.model),
		['m', 'j', 'm', 'j'],
	);
	t.like(readJson(elsewhere, 'out/results.json'), {run_id: stopped.run.id, aggregate: {scored: 4}});
	t.true(sameUsd(JSON.parse((await cli(['result', '--json'], {cwd: root})).stdout).costUsd, provider.bill.usd));
});

test("under a budget, every model needs a price, and a trial's own budget holds", async t => {
	const {run, refusal} = await setUp(t, () => ({text: 'Paris', output: 5000}));
	t.regex(
		await refusal(...csv, ...model, ...priced('m'), '--judge', 'openai/j', '--budget', '1'),
		/\bj\b.* price|price.*\bj\b/,
	);
	t.regex(
		await refusal(...locomo, ...model, ...priced('m'), '--baseline', '--embedding-model', 'openai/e', '--budget', '1'),
		/\be\b.* price|price.*\be\b/,
	);
	t.deepEqual(outcomes(await run(...csv, ...model, ...priced('m'), '--trial-budget', '0.01', '--limit', '1')), {
		1: 'budget/subject',
	});
});

test('an interrupted run is saved as such, and is not resumed once its answers change', async t => {
	let answer = stallsOnFrance;
	const {cli, run, refusal, write, count, root} = await setUp(t, request => answer(request), {
		files: {'q.csv': questions},
	});
	const running = cli('run', '--dataset', 'q.csv', ...model, '--output', 'out/');
	await until(() => count('trial-ended') === 3);
	running.kill('SIGINT');
	t.like(await running, {exitCode: 130});
	t.like(readJson(root, 'out/results.json'), {
		status: 'interrupted',
		finished_at: '',
		aggregate: {expected: 4, scored: 3, bounds: [0.25, 0.5]},
	});

	write({'q.csv': questions.replace('Paris', 'Lyon')});
	t.regex(await refusal('--resume'), /task "1" changed/);
	write({'q.csv': questions});
	answer = () => ({text: 'Paris'});
	t.like(await run('--resume'), {exitCode: 0, cells: [{measures: {exactMatch: {n: 4, mean: 0.5}}}]});
});

test('hashes are the same in any folder, and change with what is asked or scored', async t => {
	const files = Object.fromEntries(
		['gaia.jsonl', 'gaia-stock.txt'].map(name => [`copy/${name}`, fs.readFileSync(sample(name))]),
	);
	const {json, write, configure} = await setUp(t, undefined, {files});
	const planOf = async (...flags: string[]) => json('list', ...flags, ...model);
	const changed = (before, after) =>
		before.tasks.filter(({hash}, index) => hash !== after.tasks[index].hash).map(({id}) => id);
	const first = await planOf(...from('gaia', sample('gaia.jsonl')));
	configure('{}');
	t.is((await planOf(...from('gaia', 'copy/gaia.jsonl'))).fingerprint, first.fingerprint);
	write({'copy/gaia-stock.txt': 'fig: 1'});
	t.deepEqual(changed(first, await planOf(...from('gaia', 'copy/gaia.jsonl'))), ['stock']);
	t.is(changed(await planOf(...csv, '--judge', 'openai/a'), await planOf(...csv, '--judge', 'openai/b')).length, 4);
});

test("a row's hash is not the one that 0.1.0 gave it, since its reply is now scored differently", async t => {
	const {json} = await setUp(t, undefined, {files: {'q.jsonl': '{"id":"q","question":"Who?","answer":"Ada"}\n'}});
	const {tasks} = await json('list', '--dataset', 'q.jsonl', '--model', 'mock');
	t.regex(tasks[0].hash, /^[\da-f]{32}$/);
	t.not(tasks[0].hash, '2d091b12d1f32e934026d2e7470e3fbf');
});

test("the order of a row's keys is not in its hash", async t => {
	const {json, write} = await setUp(t, undefined, {
		files: Object.fromEntries(
			['db.json', 'policy.md'].map(name => [name, fs.readFileSync(sample(`tau2/retail/${name}`))]),
		),
	});
	const hashWith = async (given: object) => {
		write({
			'tasks.json': JSON.stringify([
				{
					id: '0',
					user_scenario: {instructions: 'Ask.'},
					evaluation_criteria: {actions: [{name: 'cancel_pending_order', arguments: given}]},
				},
			]),
		});
		return (await json('list', ...from('tau2-bench-retail', '.'))).fingerprint;
	};

	t.is(
		await hashWith({order_id: '#W1', reason: 'no longer needed'}),
		await hashWith({reason: 'no longer needed', order_id: '#W1'}),
	);
});

test('a long history is stored once, and shown whole', async t => {
	const turns = Array.from({length: 900}, (_, index) => ({
		speaker: 'Ann',
		text: `Remark number ${index}, which is of no great interest.`,
	}));
	const qa = ['One?', 'Two?', 'Three?'].map(question => ({question, answer: 'x', category: 4}));
	const {run, cli, stored, requests} = await setUp(t, undefined, {
		files: {'long.json': JSON.stringify([{sample_id: 's', conversation: {session_1: turns}, qa}])},
	});
	await run(...from('locomo', 'long.json'), ...model, '--concurrency', '1');
	t.is(stored().match(/Remark number 7,/g).length, 1);
	const {stdout} = await cli('result', '--trial', 'c1t3a1');
	t.is(stdout.match(/Remark number \d+, which is of no great interest\./g).length, 900);
	t.true(stdout.includes('Question: Three?'));
	t.true((await cli('result', '--trial', 'c1t3a1', '--json')).stdout.includes(JSON.stringify(promptOf(requests[2]))));
});
