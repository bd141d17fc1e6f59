import fs from 'node:fs';
import path from 'node:path';
import {gunzipSync} from 'node:zlib';
import test from 'ava';
import fc from 'fast-check';
import {madeInTurns} from '../../source/commands/html-report.js';
import {writeReports} from '../../source/commands/report-files.js';
import {openRun} from '../../source/store/runs/open-run.js';
import {documentOf} from '../../source/ui/reports/html/document.js';
import {resultPage} from '../../source/ui/reports/html/pages.js';
import {commandOf} from '../../source/ui/reports/html/reproduction.js';
import {fairShare} from '../../source/ui/reports/html/shorten.js';
import {resultJson} from '../../source/ui/reports/json.js';
import {cli, projectRoot, temporaryFolder, writeFiles} from '../helpers/bench.js';
import {eventsOf, journalText, replayed, storeRun, times} from '../helpers/runs.js';

const call = {role: 'subject', model: 'model', outcome: 'counted', tokens: {input: 1, output: 1}, costUsd: 0};

/** Every try in a page, unpacked. */
const triesIn = (html: string) =>
	[...html.matchAll(/id="chunk-\d+">([^<]*)/g)].flatMap(([, text]) =>
		Object.values<any>(JSON.parse(gunzipSync(Buffer.from(text, 'base64')).toString())).flat(),
	);

test('secrets and private paths are taken out of a page before it is packed, and a long text is shortened', async t => {
	const cwd = temporaryFolder(t);
	const own = 'q8Zt3vLw0Xk5Jr7Hn2Bd9Fs4';
	const encoded = Buffer.from(own).toString('base64');
	const key = `sk-${'a1'.repeat(12)}TAIL`;
	const events = eventsOf({a: [[0], ['boot'], [1]]});
	const output = '-----BEGIN RSA PRIVATE KEY-----\nBODYOFTHEKEY\n-----END RSA PRIVATE KEY-----\nafter the key';
	events[4].tests = {outcomes: [], undone: [], failure: {reason: 'It failed.', output}};
	events[8].fault.message = `${cwd}/app.js sent ${key}`;
	const evidence = {changedFiles: 1, diff: 'diff.patch'};
	events.splice(5, 0, {type: 'evidence-kept', at: events[4].at, trial: 'c1t1a1', try: 1, evidence});
	const input = JSON.stringify({password: 'correct horse', script: `set -e\n${key}`});
	writeFiles(storeRun(cwd, events), {
		'trials/c1t1a1/try-1/diff.patch': `${output.replaceAll(/^/gm, '+')}\n+url = postgres://me:hunter22@db/x\n`,
		'transcripts/c1t1a1-try-1.jsonl': journalText([
			{kind: 'user', text: `Use ${own}, or ${encoded}, or ${key.replace('a1a1', 'a1\u202Ea1')}, from a@example.com`},
			{kind: 'assistant', text: 'Bearer abcdef123456789', toolCalls: [{id: '1', name: 'login', input}], ...call},
			{kind: 'tool', name: 'login', text: input, failed: false},
		]),
		'transcripts/c1t3a1-try-1.jsonl': journalText([{kind: 'user', text: `First ${'word '.repeat(250_000)}last`}]),
	});
	const {stderr} = await cli(['result', '--output', 'report.html'], {cwd, env: {SOME_API_KEY: own}});
	const html = fs.readFileSync(path.join(cwd, 'report.html'), 'utf8');
	const all = html + JSON.stringify(triesIn(html));
	for (const secret of [own, encoded, 'a1a1a1a1', 'TAIL', 'BODYOFTHEKEY', 'hunter22', 'horse', 'abcdef1234', cwd]) {
		t.false(all.includes(secret), secret);
	}

	for (const kept of ['./app.js sent [redacted]', 'after the key', 'postgres://me:[redacted]', 'word last']) {
		t.true(all.includes(kept), kept);
	}

	t.regex(stderr, /secret +diff: a private key, in c1t1a1/);
	t.regex(stderr, /personal +transcript: an email address, in c1t1a1/);
	for (const told of [stderr, html]) {
		t.true(told.includes('What looked like a secret is replaced by [redacted].'));
		t.true(told.includes('1 of its transcripts and diffs is shortened'));
	}
});

test('past the size of a page, the longest transcripts keep their two ends and the rest stay whole', t => {
	const events = eventsOf({a: [[1], [1], [1]]});
	const directory = storeRun(temporaryFolder(t), events);
	const said = count => journalText(times(count, 0).map((_, turn) => ({kind: 'user', text: `${turn}`.padEnd(400)})));
	writeFiles(
		directory,
		Object.fromEntries([100, 4, 200].map((count, task) => [`transcripts/c1t${task + 1}a1-try-1.jsonl`, said(count)])),
	);
	const writing = {review: text => text, conclude: omissions => omissions, limits: {all: 22_000, each: 1e6}};
	let html = '';
	for (const piece of documentOf(resultPage({state: replayed(events), directory}, []), writing)) {
		html += Buffer.from(piece).toString();
	}

	const [first, second, third] = triesIn(html).map(({transcript}) => transcript.map(({parts}) => parts[0].trim()));
	t.deepEqual(second, ['0', '1', '2', '3']);
	t.deepEqual([first[1], first[11], first.at(-1), first.length], ['0', 'Entries left out here: 80.', '99', 22]);
	t.deepEqual([third[1], third.at(-1), third.length], ['0', '199', 22]);
	t.true(html.includes('2 of its transcripts and diffs are shortened, to at most 10,000 characters.'));
});

test('the fair share is the largest with which everything fits', t => {
	const used = (sizes: number[], share: number) => sizes.reduce((total, size) => total + Math.min(size, share), 0);
	const property = fc.property(fc.array(fc.nat(1000)), fc.nat(3000), (sizes, total) => {
		const share = fairShare(sizes, total);
		return used(sizes, share) <= total && (!Number.isFinite(share) || used(sizes, share + 1) > total);
	});
	t.notThrows(() => {
		fc.assert(property, {seed: 1});
	});
});

test("a study's page leaves out what trials said where a field is redacted", async t => {
	const file = path.join(temporaryFolder(t), 'report.html');
	const run = path.join(projectRoot, 'fixtures/runs/format-1/study/run');
	const {stderr} = await cli(['result', run, '--output', file, '--redact', 'fault.message']);
	const tries = triesIn(fs.readFileSync(file, 'utf8'));
	t.true(tries.length > 0);
	t.true(tries.every(({transcript, diff, tests}) => [transcript, diff, tests].every(pane => /left out/.test(pane))));
	t.regex(stderr, /may hold what the study hides: .*fault\.message/);
});

const commandWith = (given: object) => commandOf({plan: {settings: {}}, conditions: [given]} as any, '/home/me/bench');

test('the command to reproduce a run has its flags, and no folder or address', t => {
	const overrides = {
		tasks: ['a b'],
		agents: ['node /home/me/agents/a.js --fast'],
		dataset: '/home/me/my data/q.csv',
		memoryUrl: 'postgres://me@private/db',
		deterministic: false,
		timeoutMs: 90_000,
		totalUsd: 5,
		prices: {m: {input: 1, output: 2}},
		gates: [{side: 'min' as const, measure: 'ok', value: 0.8}],
	};
	t.is(
		commandWith({overrides}),
		"trialgrid run --task 'a b' --agent 'node ./a.js --fast' --dataset q.csv --no-deterministic " +
			"--memory-url 'postgres://…' --timeout 90s --budget 5 --price m=1/2 --min ok=0.8",
	);
});

test("the command finds the bench's own files, and names all that chose the tasks and the server", t => {
	const commands = {
		'trialgrid run --dataset data/q.csv': {overrides: {dataset: '/home/me/bench/data/q.csv'}},
		"trialgrid run --agent '/usr/bin/env ./bin/a.sh'": {overrides: {agents: ['/usr/bin/env /home/me/bench/bin/a.sh']}},
		'trialgrid run --agent ./agent': {overrides: {agents: ['/home/me/tools/agent']}},
		'trialgrid run --task /api/users': {overrides: {tasks: ['/api/users']}},
		'trialgrid run --failed --run first': {overrides: {failed: {run: 'first', tasks: [], cells: []}}},
		'trialgrid run benchmark/other.yaml': {overrides: {}, suiteFile: 'benchmark/other.yaml'},
		'OPENAI_BASE_URL=… trialgrid run': {overrides: {}, addresses: {OPENAI_BASE_URL: 'http://gpu:8000/v1'}},
	};
	t.deepEqual(
		Object.values(commands).map(given => commandWith(given)),
		Object.keys(commands),
	);
});

test("neither a page nor a trajectory names a server, a worker's machine or the bench's folder", async t => {
	const cwd = temporaryFolder(t);
	const settings = {addresses: {OPENAI_BASE_URL: 'https://llm.corp.example/v1'}};
	const events = eventsOf({a: [['boot']]}, {settings});
	events[0].plan.cells[0].engine = {provider: 'openai', model: 'm', baseUrl: 'http://gpu:8000/v1'};
	const text = `${cwd}/a.js: ENOTFOUND llm.corp.example, then http://gpu:8000/v1. Is the gpu on?`;
	events[4].fault.message = text;
	writeFiles(storeRun(cwd, events), {
		'transcripts/c1t1a1-try-1.jsonl': journalText([
			{kind: 'note', topic: 'worker', text: 'On my-laptop:41.'},
			{kind: 'user', text},
		]),
	});
	const {stdout: html} = await cli(['result', '--format', 'html'], {cwd});
	const {stdout: atif} = await cli(['result', '--trial', 'c1t1a1', '--format', 'atif'], {cwd});
	for (const all of [html + JSON.stringify(triesIn(html)), atif]) {
		t.true(all.includes('./a.js: ENOTFOUND [host], then http://[host]/v1. Is the gpu on?'));
		t.deepEqual(
			[cwd, 'corp.example', 'gpu:8000', 'my-laptop'].filter(name => all.includes(name)),
			[],
		);
	}
});

function studyEvents(outcomes, options = {}) {
	const events = eventsOf({a: outcomes}, options);
	const {study} = openRun(path.join(projectRoot, 'fixtures/runs/format-1/study/run')).plan;
	const protocol = {...study.protocol, metric: 'resolved', acceptance: [], stopRules: [], evidence: undefined};
	events[0].plan.study = {...study, phase: 'pilot', protocol};
	return events;
}

test('a page, a trajectory and a study all find a secret, however it is written', async t => {
	const cwd = temporaryFolder(t);
	const own = 'q8Zt3vLw0Xk5Jr7Hn2Bd9Fs4';
	const texts = [
		Buffer.from(own).toString('base64'),
		`sk-HIDDEN\u001B[0m${'a1'.repeat(8)}`,
		`progress\rsk-HIDDEN${'a1'.repeat(8)}`,
		'{"password": "HIDDEN horse"}',
		String.raw`{"db password": "a\"HIDDEN"}`,
		'{"cookies": ["a", "HIDDEN-one"]}',
	];
	const events = studyEvents(texts.map(() => ['boot']));
	for (const [index, {fault}] of events.filter(({type}) => type === 'trial-ended').entries()) {
		fault.message = texts[index];
	}

	storeRun(cwd, events);
	const result = async (...words: string[]) => cli(['result', ...words], {cwd, env: {SOME_API_KEY: own}});
	const [page, , study] = await Promise.all([
		result('--format', 'html'),
		result('--format', 'atif', '--output', 'atif/'),
		result('--output', 'study/'),
	]);
	const trajectories = texts.map((_, task) => fs.readFileSync(`${cwd}/atif/c1t${task + 1}a1.atif.json`, 'utf8'));
	for (const all of [page.stdout + JSON.stringify(triesIn(page.stdout)), ...trajectories]) {
		t.true(all.includes('[redacted'));
		t.false(all.includes('HIDDEN') || all.includes(texts[0]));
	}

	t.is(study.exitCode, 2);
	t.regex(study.stderr, /fault\.message: the value of SOME_API_KEY, in c1t1a1\n/);
	t.regex(study.stderr, /fault\.message: an API key, in c1t2a1 \S+ and 1 more/);
	t.regex(study.stderr, /fault\.message: a secret, by its field's name, in c1t4a1 and 2 more/);
	t.false(fs.existsSync(`${cwd}/study`));
});

test("no file of a study names a server or the bench's folder", async t => {
	const cwd = path.join(temporaryFolder(t), '_my_bench');
	const events = studyEvents([['boot']], {settings: {addresses: {OPENAI_BASE_URL: 'https://llm.corp.example/v1'}}});
	events[4].fault.message = `${cwd}/a.js: ENOTFOUND llm.corp.example`;
	storeRun(cwd, events);
	await cli(['result', ...['', 'a.csv', 'a.xml', 'a.txt'].flatMap(name => ['--output', `out/${name}`])], {cwd});
	const names = fs.readdirSync(`${cwd}/out`);
	t.is(names.length, 7);
	for (const name of names) {
		const text = fs.readFileSync(`${cwd}/out/${name}`, 'utf8');
		t.true(text.includes('./a.js: ENOTFOUND [host]'), name);
		t.false(text.includes('corp.example'), name);
	}
});

test("--redact answer keeps answers, expected ones and tests' messages out of every file", async t => {
	const cwd = temporaryFolder(t);
	const events = studyEvents(times(3, [0]));
	events[0].plan.dataset = {name: 'questions', isDeterministic: true};
	for (const event of events.filter(({type}) => type === 'trial-ended')) {
		event.notes = {answer: 'PRIVATE reply', expected: 'PRIVATE truth'};
		event.tests = {
			outcomes: [{name: 'a', outcome: 'failed', message: 'PRIVATE value'}],
			undone: [],
			failure: {reason: 'It failed.', output: ''},
		};
	}

	storeRun(cwd, events);
	async function published(folder: string, ...flags: string[]) {
		await cli(['result', '--output', `${folder}/report.html`, '--output', `${folder}/`, ...flags], {cwd});
		const all = fs
			.readdirSync(path.join(cwd, folder))
			.map(name => fs.readFileSync(path.join(cwd, folder, name), 'utf8'));
		const found = all.flatMap(text => (text + JSON.stringify(triesIn(text))).match(/PRIVATE \w+/g) ?? []);
		return [...new Set(found)].toSorted();
	}

	t.deepEqual(await published('whole'), ['PRIVATE reply', 'PRIVATE truth', 'PRIVATE value']);
	t.deepEqual(await published('redacted', '--redact', 'answer'), []);

	const hiding = replayed(events);
	hiding.plan.study!.protocol.evidence = {hash: ['customer'], redact: []};
	t.notRegex(JSON.stringify([resultJson(hiding), resultPage({state: hiding, directory: cwd}, []).analyses]), /PRIVATE/);
});

test("what qualifies a score stands by it, above the page's grid", t => {
	const events = eventsOf({a: [[1]]});
	events[0].plan.dataset = {name: 'questions', isDeterministic: true, isPart: true};
	const {figures, analyses, bottom} = resultPage({state: replayed(events), directory: temporaryFolder(t)}, []);
	t.regex(JSON.stringify(figures), /resolved.*not the whole dataset's score/);
	t.notRegex(JSON.stringify([analyses, bottom]), /not the whole dataset's score/);
});

test('other work goes on while a page is made', async t => {
	const order: string[] = [];
	function* pieces() {
		setImmediate(() => order.push('a key'));
		yield 'first ';
		order.push('the rest');
		yield 'page';
	}

	const file = path.join(temporaryFolder(t), 'report.html');
	writeReports([[file, await madeInTurns(pieces)]]);
	t.deepEqual([order, fs.readFileSync(file, 'utf8')], [['a key', 'the rest'], 'first page']);
});

test('a report in pieces replaces only our own, and one that fails leaves the earlier one whole', t => {
	const folder = temporaryFolder(t);
	fs.mkdirSync(path.join(folder, '.bench'));
	const [file, link] = ['report.html', 'link.html'].map(name => path.join(folder, name));
	writeReports([[file, () => ['first ', 'page']]]);
	fs.symlinkSync(file, link);
	writeReports([[link, () => ['second page']]]);
	function* failing() {
		yield 'half of a';
		throw new Error('no room');
	}

	t.throws(
		() => {
			writeReports([[file, failing]]);
		},
		{message: /could not be written: no room/},
	);
	t.is(fs.readFileSync(file, 'utf8'), 'second page');
	t.deepEqual(fs.readdirSync(folder).toSorted(), ['.bench', 'link.html', 'report.html']);

	fs.appendFileSync(file, ', edited');
	t.throws(
		() => {
			writeReports([[file, () => ['third']]]);
		},
		{message: /must not replace it/},
	);
});
