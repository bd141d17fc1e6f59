import {execFileSync, execSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {redactBytes} from '../../../source/support/secrets.js';
import {makeBench, temporaryFolder} from '../../helpers/bench.js';

const value = 'sk-9fQ2mX7vLp4Rt8Zc1Yb6Nw3K';
const secrets = [{name: 'KEY', value}];
const filler = 'A line of a log.\n'.repeat(500);

test("a secret is found in what the system's programs pack, and a file with none is kept", t => {
	const commands = [
		...['xz', 'xz --format=lzma', 'bzip2', 'zstd', 'lz4', 'lz4 -l'].map(program => `${program} -c < log`),
		'echo first | xz; xz -c log',
		'tar -cJf - log',
		'bzip2 -k log && tar -cf - log.bz2',
		'zstd -q log && ar rc a.deb log.zst && cat a.deb',
		'zip -q -Z bzip2 a.zip log && cat a.zip',
		'xz -k log && zip -q -0 -fz a.zip log.xz && cat a.zip',
		'zip -q - - < log | cat',
	];
	for (const command of commands) {
		const [leaky, clean] = [filler + value + filler, filler].map(text => {
			const cwd = temporaryFolder(t);
			fs.writeFileSync(path.join(cwd, 'log'), text);
			return execSync(command, {cwd});
		});
		t.is(String(redactBytes(leaky, secrets)), '[redacted KEY]', command);
		t.is(redactBytes(clean, secrets), clean, command);
	}
});

test('a file that is damaged, or unpacks without end, is withheld', t => {
	t.regex(String(redactBytes(execSync('seq 9999 | xz').subarray(0, 99), secrets)), /since xz could not read it]$/);
	t.regex(String(redactBytes(execSync('head -c 300000000 /dev/zero | zstd -1'), secrets)), /since it holds too much]$/);
});

test('a compressed file with no secret can be checked out and regraded, and one with a secret is not kept', async t => {
	const bench = makeBench(t, {
		env: {SERVICE_TOKEN: value},
		config: `{model: Mock(({turn, prompt}) => turn === 1 ? run(prompt) : 'Done.'), workspace: {retain: 'always'}}`,
		tests: `
			const texts = {clean: 'nothing', leaky: process.env.SERVICE_TOKEN};
			it.each(Object.keys(texts))('%s', async (name, {agent, workspace}) => {
				await workspace.write('log', ${JSON.stringify(filler)} + texts[name]);
				await agent.request('bzip2 log');
				observe('ok', await workspace.exists('log.bz2'));
			});`,
	});
	const {trials} = await bench.run();
	t.deepEqual(
		trials.map(({observations, isDiffRedacted}) => [observations.ok, isDiffRedacted]),
		[
			[true, undefined],
			[true, true],
		],
	);
	await Promise.all([bench.cli('checkout', 'c1t1a1', 'clean'), bench.cli('checkout', 'c1t2a1', 'leaky')]);
	t.is(String(execFileSync('bzip2', ['-dc', 'clean/log.bz2'], {cwd: bench.root})), `${filler}nothing`);
	t.is(fs.readFileSync(path.join(bench.root, 'leaky/log.bz2'), 'utf8'), '[redacted SERVICE_TOKEN]');
	t.like((await bench.json('regrade')).trials[0], {observations: {ok: true}, fault: null});
});
