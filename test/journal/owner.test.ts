import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import test from 'ava';
import {execa} from 'execa';
import {claimRun, liveOwner} from '../../source/journal/owner.js';
import {projectRoot, temporaryFolder} from '../helpers/bench.js';

test('a run has one owner at a time', t => {
	const directory = temporaryFolder(t);
	const release = claimRun(directory);
	t.is(liveOwner(directory).pid, process.pid);
	t.throws(() => claimRun(directory), {message: `This run is still going, in process ${process.pid}.`});
	release();
	t.is(liveOwner(directory), undefined);
	t.notThrows(() => claimRun(directory));
});

test('a copy of a live run has no owner', t => {
	const directory = temporaryFolder(t);
	claimRun(directory);
	const copy = path.join(temporaryFolder(t), 'copy');
	fs.cpSync(directory, copy, {recursive: true, verbatimSymlinks: true});
	t.deepEqual(fs.readdirSync(copy), fs.readdirSync(directory));
	t.is(liveOwner(copy), undefined);
});

test('of many runners that claim a dead one\'s run at once, one gets it', async t => {
	const directory = temporaryFolder(t);
	fs.symlinkSync('1 long gone', path.join(directory, '.owner-1'));
	const script = `const {claimRun} = await import('./source/journal/owner.ts');
		process.stdin.on('data', () => { try { claimRun(process.argv[1]); console.log('mine'); } catch { console.log('refused'); } });
		console.log('ready');`;
	const runners = Array.from({length: 4}, () => execa(process.execPath, ['--import=tsx', '--input-type=module', '--eval', script, directory], {cwd: projectRoot}));
	const nextLines = async () => Promise.all(runners.map(async ({stdout}) => String(await once(stdout, 'data')).trim()));
	await nextLines();
	const answers = nextLines();
	for (const {stdin} of runners) {
		stdin.write('go');
	}

	t.deepEqual((await answers).toSorted(), ['mine', 'refused', 'refused', 'refused']);
	await Promise.all(runners.map(async runner => {
		runner.stdin.end();
		await runner;
	}));
});
