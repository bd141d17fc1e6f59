import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {readJsonLines} from '../../../helpers/bench.js';
import {frozenStudy} from '../../../helpers/study.js';

const key = `sk-${'a1'.repeat(16)}`;

test('declared fields are hashed or redacted before they reach the disk', async t => {
	const study = await frozenStudy(t, {
		protocol: {
			evidence:
				"{schema: z.object({id: z.string(), calls: z.array(z.object({token: z.string()}))}), hash: ['id'], redact: ['calls.token']}",
		},
		body: "record = {id: 'first-' + 'value', calls: [{token: 'second-' + 'value'}], undeclared: 'third-' + 'value'};",
	});
	t.like(await study.cli('run', '--output', 'out/'), {
		exitCode: 0,
		stderr: 'Redaction review: nothing looks like a secret or a personal detail.',
	});
	t.notRegex(study.stored(), /(?:first|second|third)-value/);
	const records = readJsonLines(path.join(study.root, 'out/trials.jsonl'));
	t.is(records.length, 8);
	t.deepEqual(records[0].evidence, {
		id: `sha256:${createHash('sha256').update('first-value').digest('hex')}`,
		calls: [{token: '[redacted]'}],
	});
	await study.cli('result', '--output', 'less/', '--redact', 'id');
	t.like(readJsonLines(path.join(study.root, 'less/trials.jsonl'))[0], {id: 'c1t1a1', evidence: {id: '[redacted]'}});
	t.like(await study.cli('result', '--output', 'less/', '--redact', 'standing'), {exitCode: 2});
	const report = fs.readFileSync(path.join(study.root, 'out/report.md'), 'utf8');
	for (const part of ['Decision: ✓ accept', '8 of 8', 'Cost and time', 'Protocol', 'Freezes', 'Limitations']) {
		t.true(report.includes(part), part);
	}
});

test('nothing is written while a secret remains, and personal details are listed', async t => {
	const study = await frozenStudy(t, {
		body: `record.note = n === 1 ? 'sk-' + '${key.slice(3)}' : 'from ops@example.com'; if (n === 2) throw new Error('sk-' + '${key.slice(3)}');`,
	});
	await study.run();
	const publish = async (...fields: string[]) =>
		study.cli(
			'result',
			'--format',
			'markdown',
			'--output',
			'out/report.md',
			...fields.flatMap(field => ['--redact', field]),
		);
	const {stderr, exitCode} = await publish();
	t.is(exitCode, 2);
	t.regex(stderr, /secret +evidence\.note: an API key, in c1t2a1 \("sk-…"\) and 1 more/);
	t.regex(stderr, /personal +evidence\.note: an email address/);
	t.false(stderr.includes(key));
	t.regex((await publish('note')).stderr, /secret +fault\.message/);
	t.regex((await publish('nope')).stderr, /no trial record has that field/);
	t.false(fs.existsSync(path.join(study.root, 'out')));
	await publish('note', 'fault.message');
	const files = fs.readdirSync(path.join(study.root, 'out')).toSorted();
	t.deepEqual(files, ['report.md', 'report.trials.jsonl']);
	t.false(files.some(file => fs.readFileSync(path.join(study.root, 'out', file), 'utf8').includes(key)));
});
