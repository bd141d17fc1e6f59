import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {parse} from 'csv-parse/sync';
import fc from 'fast-check';
import {marked} from 'marked';
import {SaxesParser} from 'saxes';
import {resultCsv} from '../../../source/ui/reports/formats/csv.js';
import {resultJunit} from '../../../source/ui/reports/formats/junit.js';
import {resultMarkdown} from '../../../source/ui/reports/formats/markdown.js';
import {resultJson} from '../../../source/ui/reports/json.js';
import {safeLine} from '../../../source/support/safe-text.js';
import {seeded} from '../../helpers/any-run.js';
import {cli, makeBench, temporaryFolder} from '../../helpers/bench.js';
import {eventsOf, replayed, resolved, stateOf, storeRun, times} from '../../helpers/runs.js';

const formats = ['text', 'json', 'markdown', 'csv', 'junit'];
const rowsOf = (csv): any[] => parse(csv, {columns: true});

/** Throws unless it is well formed. */
function elementsOf(xml) {
	const elements: any[] = [];
	const parser = new SaxesParser();
	parser.on('opentag', ({name, attributes}) => elements.push({tag: name, ...attributes}));
	parser.write(xml).close();
	return elements;
}

test('1 pass and 19 boot faults: every format says 1 of 20 scored, with bounds, and the gate fails in each', async t => {
	const root = temporaryFolder(t);
	storeRun(root, eventsOf({a: [[1, ...times(19, 'boot')]]}));
	const results = await Promise.all(
		formats.map(async format => cli(['result', '--format', format, '--min', 'resolved=0.5'], {cwd: root})),
	);
	const [text, json, markdown, csv, junit] = results.map(({stdout}) => stdout);
	t.deepEqual(
		results.map(({exitCode}) => exitCode),
		times(5, 1),
	);
	for (const report of [text, markdown, junit]) {
		t.regex(report, /1 of 20 (?:trials )?scored[^]*5–100%/);
		t.regex(report, /gate fails/);
	}

	t.like(JSON.parse(json).cells[0].measures.resolved, {n: 1, missing: 19, bounds: [0.05, 1]});
	t.like(rowsOf(csv)[0], {cell_scored: '1', cell_expected: '20', cell_bound_low: '0.05', cell_bound_high: '1'});
	t.like(elementsOf(junit)[0], {tests: '21', errors: '19', failures: '1'});
});

test('a missed gate has the same exit code under each format of run, and the standard output holds the report alone', async t => {
	const bench = makeBench(t, {tests: "it('task', () => { observe('ok', false); });"});
	const results: any[] = [];
	for (const format of formats) {
		results.push(await bench.cli('run', '--min', 'ok=0.5', '--format', format));
	}

	t.deepEqual(
		results.map(({exitCode}) => exitCode),
		times(5, 1),
	);
	t.false(JSON.parse(results[1].stdout).gates[0].holds);
	t.regex(results[2].stdout, /^## bench/);
	t.is(rowsOf(results[3].stdout)[0]['measure.ok'], 'false');
	t.like(
		elementsOf(results[4].stdout).find(({tag}) => tag === 'failure'),
		{message: 'ok=false'},
	);
});

test('--output writes each file as its extension says, and a place that cannot be written to stops the run before it starts', async t => {
	const bench = makeBench(t, {config: '{model: Mock()}'});
	const read = name => fs.readFileSync(path.join(bench.root, name), 'utf8');
	for (const [file, problem] of [
		['report.pdf', /does not say the format/],
		['bench.config.ts/report.md', /is not a folder/],
	] as const) {
		const {stderr, exitCode} = await bench.cli('run', '--output', file);
		t.regex(stderr, problem);
		t.is(exitCode, 2);
	}

	t.deepEqual(bench.runs(), []);
	t.regex((await bench.cli('run', '--output', 'out/a.xml', '--output', 'out/b.csv')).stdout, /1 of 1 trial scored/);
	t.is(elementsOf(read('out/a.xml'))[0].tests, '1');
	t.is(rowsOf(read('out/b.csv')).length, 1);
	await bench.cli('result', '--format', 'markdown', '--output', 'summary');
	t.regex(read('summary'), /^## bench/);
});

test("CSV: the costs of a retried trial add up to the run's", t => {
	const [started, ...failed] = eventsOf({a: [['boot']]}).slice(0, -1);
	const retried = eventsOf({a: [[1]]}, {usd: {a: 0.02}})
		.slice(1)
		.map(event => (event.call ? {...event, call: 2} : event));
	t.like(rowsOf(resultCsv(replayed([started, ...failed, ...retried])))[0], {
		tries: '2',
		cost_usd: '0.02',
		earlier_cost_usd: '0.01',
		judge_cost_usd: '0',
	});
});

test('CSV: text cannot be a formula, a negative number stays a number, and unknown is empty', t => {
	const events = eventsOf(
		{'=cmd|calc': [[{resolved: true, gain: -2}], [null]]},
		{
			tasks: [' \t@SUM(A1)', '-1+1, "quoted"'],
			usd: {'=cmd|calc': null},
			measures: [resolved, {name: 'gain', type: 'number', objective: 'maximize'}],
		},
	);
	events.findLast(({fault}) => fault).observations = {resolved: true};
	const [scored, faulted] = rowsOf(resultCsv(replayed(events)));
	t.like(scored, {cell: "'=cmd|calc", task: "'@SUM(A1)", 'measure.gain': '-2', cost_usd: ''});
	t.like(faulted, {task: '\'-1+1, "quoted"', fault: 'timeout', 'measure.resolved': ''});
});

const troublemakers = [
	'<img src=x>',
	'&amp;',
	'"',
	"'",
	'|',
	'\\',
	'`',
	'```',
	'*',
	'_',
	'~~',
	'[a](b)',
	'![',
	'# ',
	'\n',
	']]>',
	'\u001B[31m',
	'\0',
	'\uFFFF',
	'\uD800',
	'語',
	'a',
	' ',
];
const anyText = fc
	.array(fc.constantFrom(...troublemakers), {minLength: 1, maxLength: 8})
	.map(parts => `x${parts.join('')}x`);

function stateNamed(text) {
	const events = eventsOf(
		{[text]: [[1, null]]},
		{tasks: [text], version: text, measures: [{...resolved, description: text}]},
	);
	events.find(({fault}) => fault).fault.message = text;
	return replayed(events);
}

test('JUnit is well formed whatever the text, and gives it back as text', t => {
	fc.assert(
		fc.property(anyText, text => {
			const elements = elementsOf(resultJunit(stateNamed(text)));
			t.deepEqual(
				elements.map(({tag}) => tag),
				['testsuites', 'testsuite', 'testcase', 'system-out', 'testcase', 'error', 'system-out'],
			);
			t.is(elements[5].message, safeLine(text).replaceAll(/[\uFFFF\p{Surrogate}]/gu, '\uFFFD'));
		}),
		seeded,
	);
});

test('Markdown has the same structure whatever the text', t => {
	const tagsOf = text => (marked.parse(resultMarkdown(stateNamed(text))) as string).match(/<\/?\w+/g);
	const plain = tagsOf('plain');
	fc.assert(
		fc.property(anyText, text => {
			t.deepEqual(tagsOf(text), plain);
		}),
		seeded,
	);
});

test('JSON and JUnit say why each trial is unscored', t => {
	const events = eventsOf({a: [[{}, {}, 'unfit', 1]]});
	events[4].notes = {whyUnscored: 'it needs a judge.'};
	const state = replayed(events);
	t.deepEqual(
		resultJson(state).trials.map(({whyUnscored, fault}) => [whyUnscored, fault?.message]),
		[
			['it needs a judge.', undefined],
			['ended without observing "resolved".', undefined],
			[undefined, 'It went wrong.'],
			[undefined, undefined],
		],
	);
	t.deepEqual(
		elementsOf(resultJunit(state)).flatMap(({type, message}) => (message ? [[type, message]] : [])),
		[
			['unobserved', 'Unscored: it needs a judge.'],
			['unobserved', 'Unscored: ended without observing "resolved".'],
			['unfit', 'It went wrong.'],
		],
	);
});

test('JUnit: a trial that never started is skipped, and one that never observed the score is an error', t => {
	const state = replayed([...eventsOf({a: [[{}, 1]]}).slice(0, 5), {type: 'run-ended', at: 1, status: 'stopped'}]);
	t.deepEqual(
		elementsOf(resultJunit(state))
			.filter(({message}) => message)
			.map(({tag}) => tag),
		['error', 'skipped'],
	);
	t.like(elementsOf(resultJunit(stateOf({a: [[1, 0]]})))[0], {tests: '2', failures: '1', errors: '0'});
	// Jenkins's schema has no such count on the root.
	t.deepEqual([elementsOf(resultJunit(state))[0].skipped, elementsOf(resultJunit(state))[1].skipped], [undefined, '1']);
});
