import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {brotliCompressSync, deflateSync, gzipSync} from 'node:zlib';
import test from 'ava';
import {zipSync} from 'fflate';
import {riskInFile} from '../../source/support/search-file.js';
import {redactBytes} from '../../source/support/secrets.js';
import {temporaryFolder, writeFiles} from '../helpers/bench.js';

const value = 'sk-9fQ2mX7vLp4Rt8Zc1Yb6Nw3K';
const secrets = [{name: 'KEY', value}];
const sevenZip = Buffer.from('377abcaf271c0004', 'hex');

test('a secret is found in a git pack and a bundle', t => {
	const cwd = temporaryFolder(t);
	const git = (...words: string[]) =>
		execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...words], {cwd, stdio: 'pipe'});
	const notes = Array.from({length: 50}, (_, index) => [`${index}.txt`, `x${index}\n`.repeat(200)]);
	writeFiles(cwd, {...Object.fromEntries(notes), 'z.env': `${'# A setting.\n'.repeat(20)}KEY=${value}\n`});
	git('init');
	git('add', '.');
	git('commit', '-m', 'Start');
	git('bundle', 'create', 'all.bundle', 'HEAD');
	git('repack', '-a');
	const packs = path.join(cwd, '.git/objects/pack');
	const pack = fs.readdirSync(packs).find(name => name.endsWith('.pack'));
	for (const file of [path.join(packs, pack), path.join(cwd, 'all.bundle')]) {
		const bytes = fs.readFileSync(file);
		t.false(bytes.includes(value));
		t.is(String(redactBytes(bytes, secrets)), '[redacted KEY]');
		t.is(redactBytes(bytes, [{name: 'OTHER', value: 'sk-0aB1cD2eF3gH4iJ5kL6mN7oP'}]), bytes);
	}
});

test('a secret is found at any depth, and in a stream that was cut short', t => {
	const packings = [
		text => brotliCompressSync(text),
		text => gzipSync(deflateSync(gzipSync(text))),
		text => gzipSync(text).subarray(0, -8),
		text => zipSync({'empty/': {}, 'a.txt': Buffer.from('a PK\u0003\u0004'), 'b.gz': gzipSync(text)}, {level: 0}),
		text => gzipSync(zipSync({'a.txt': Buffer.from('a'), 'b.zip': zipSync({'c.txt': text})})),
	];
	const filler = 'A line of a log.\n'.repeat(50);
	for (const pack of packings) {
		const [leaky, clean] = [filler + value, filler].map(text => Buffer.from(pack(Buffer.from(text))));
		t.is(String(redactBytes(leaky, secrets)), '[redacted KEY]');
		t.is(redactBytes(clean, secrets), clean);
	}
});

test('a compressed file that cannot be searched is withheld, with the reason', t => {
	const zipWith = (at: number, byte: number) => Buffer.from(zipSync({a: Buffer.from('a')})).fill(byte, at, at + 1);
	let deep = Buffer.from('a');
	for (let depth = 0; depth < 9; depth++) {
		deep = gzipSync(deep);
	}

	const cases: Array<[Buffer, string]> = [
		[sevenZip, 'trialgrid cannot read its format'],
		[gzipSync(sevenZip), 'trialgrid cannot read its format'],
		[zipWith(8, 14), 'trialgrid cannot read its format'],
		[zipWith(6, 1), 'it is encrypted'],
		[gzipSync('some text').fill(0xff, 10, 12), 'it is damaged'],
		[deep, 'it holds too much'],
	];
	for (const [bytes, reason] of cases) {
		t.is(
			String(redactBytes(bytes, secrets)),
			`[withheld: this file could not be searched for secrets, since ${reason}]`,
		);
	}
});

test("nothing is withheld of the author's own file, a package's, or one that only starts like zlib", t => {
	t.is(redactBytes(sevenZip, []), sevenZip);
	t.is(redactBytes(sevenZip, secrets, {authorsOwn: () => Buffer.from(sevenZip)}), sevenZip);
	t.is(redactBytes(sevenZip, secrets, {file: 'node_modules/a/test.7z'}), sevenZip);
	t.is(String(redactBytes(gzipSync(value), secrets, {file: 'node_modules/a/log.gz'})), '[redacted KEY]');
	t.is(String(redactBytes(Buffer.from('x^2 + 1 = 0'), secrets)), 'x^2 + 1 = 0');
});

test('a compressed file that is too large for a diff is searched too', t => {
	const file = path.join(temporaryFolder(t), 'large');
	function riskOf(start: Buffer, megabytes: number) {
		fs.writeFileSync(file, start);
		fs.truncateSync(file, megabytes * 1024 * 1024);
		return riskInFile(file, secrets, 'large');
	}

	t.deepEqual(riskOf(gzipSync(value.repeat(9)), 17), {name: 'KEY'});
	t.deepEqual(riskOf(sevenZip, 17), {unread: 'trialgrid cannot read its format'});
	t.is(riskOf(gzipSync('nothing'), 17), undefined);
});
