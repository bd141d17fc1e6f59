import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import test from 'ava';
import {claimRun, liveOwner} from '../../source/journal/owner.js';
import {temporaryFolder} from '../helpers/bench.js';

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
