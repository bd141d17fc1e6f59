import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {makeBench, temporaryFolder, writeFiles} from '../../helpers/bench.js';

const tests = `for (const ok of [false, true]) {
	it(String(ok), async ({agent}) => { await agent.request('go'); observe('ok', ok); });
}`;

async function ranBench(t) {
	const cache = temporaryFolder(t);
	const bench = makeBench(t, {
		config: "{agent: 'echo new > edited; rm -r gone; ln -s edited link'}",
		files: {'workspace/edited': 'old\n', 'workspace/same': 'same\n', 'workspace/gone/file': ''},
		env: {TRIALGRID_CACHE: cache},
		tests,
	});
	await bench.run();
	const contents = (folder: string) =>
		Object.fromEntries(
			fs
				.readdirSync(path.join(bench.root, folder))
				.map(name => [name, fs.readFileSync(path.join(bench.root, folder, name), 'utf8')]),
		);
	return {bench, cache, contents};
}

const left = {edited: 'new\n', link: 'new\n', same: 'same\n'};

test('a failed trial is rebuilt from the cache or from the bench, and checkout says why when it cannot be', async t => {
	const {bench, cache, contents} = await ranBench(t);
	t.deepEqual(fs.readdirSync(bench.runFile('trials/c1t1a1/try-1/changes/files')), ['edited', 'link']);
	const refusal = async (...words: string[]) => {
		const {stderr, exitCode} = await bench.cli('checkout', ...words);
		t.is(exitCode, 2);
		return stderr;
	};

	bench.write({'workspace/same': 'edited since\n'});
	t.like(await bench.cli('checkout', 'c1t1a1'), {stdout: 'The workspace of c1t1a1 is in c1t1a1.', stderr: ''});
	t.deepEqual(contents('c1t1a1'), left);
	t.is(await refusal('c1t1a1'), 'error: c1t1a1 exists already. Name a new folder, or an empty one.');
	t.regex(await refusal('c1t2a1'), /Its workspace was not kept/);

	writeFiles(cache, {'benches/mine/file': '', 'worlds/mine/file': '', 'worlds/.DS_Store': ''});
	t.regex((await bench.cli('clean')).stdout, /^Removed 1 cached workspace .*$/);
	t.deepEqual(fs.readdirSync(path.join(cache, 'worlds')), ['.DS_Store', 'mine']);
	t.deepEqual(fs.readdirSync(path.join(cache, 'benches')), ['mine']);
	t.regex(await refusal('c1t1a1', 'out'), /not in this machine's cache, and the bench's workspace has changed since/);
	t.false(fs.existsSync(path.join(bench.root, 'out')));

	bench.write({'workspace/same': 'same\n'});
	await bench.cli('checkout', 'c1t1a1', 'out', '--run', bench.runFile());
	t.deepEqual(contents('out'), left);
});

test('a whole workspace that 0.1.0 kept is checked out, and clean removes only old runs that have their ids', async t => {
	const {bench, contents} = await ranBench(t);
	const journal = fs.readFileSync(bench.runFile('journal.jsonl'), 'utf8');
	fs.writeFileSync(bench.runFile('journal.jsonl'), journal.replace('"changes":"changes"', '"workspace":"workspace"'));
	fs.renameSync(bench.runFile('trials/c1t1a1/try-1/changes/files'), bench.runFile('trials/c1t1a1/try-1/workspace'));
	await bench.cli('checkout', 'c1t1a1', 'out');
	t.deepEqual(contents('out'), {edited: 'new\n', link: 'new\n'});

	const [latest] = bench.runs();
	for (const name of ['20200101-000000-000aaaa', 'baseline']) {
		fs.cpSync(latest, path.join(latest, '..', name), {recursive: true});
	}

	t.regex((await bench.cli('clean', '--keep-runs', 'few')).stderr, /must be a whole number/);
	t.regex((await bench.cli('clean', '--keep-runs', '1')).stdout, /^Removed 1 run /m);
	t.deepEqual(bench.runs(), [latest, path.join(latest, '../baseline')]);
});
