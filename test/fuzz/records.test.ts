import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {requestRecordSchema} from '../../source/core/replay/record.js';
import {StoredTry} from '../../source/runner/replay/stored-try.js';
import {tryDirectory} from '../../source/store/journal/layout.js';
import {removeTree} from '../../source/support/disk.js';
import {contentBytesOf, parseEndState} from '../../source/world/sandbox/container/end-state.js';
import {exactHashOf} from '../../source/world/workspace/hash-files.js';
import {applyChanges} from '../../source/world/workspace/kept-changes.js';
import {replayChanges} from '../../source/world/workspace/recorded-changes.js';
import {readTree} from '../../source/world/workspace/tree.js';
import {temporaryFolder, writeFiles} from '../helpers/bench.js';
import {damaged, fuzzing, oddValue} from '../helpers/fuzz.js';

const oddPart = fc.oneof(
	oddValue,
	fc.constantFrom(
		'out',
		'out/kept',
		'../outside',
		'../outside/kept',
		'a',
		'a/b',
		'file',
		'directory',
		'symlink',
		'gone',
	),
);

/** Gives a way to change a new workspace, which has a link that leads out. It says whether the change was taken. */
function changer(t) {
	const root = temporaryFolder(t);
	const workspace = path.join(root, 'workspace');
	writeFiles(root, {'outside/kept': 'as it was'});
	const stateOutside = () => [
		exactHashOf(readTree(path.join(root, 'outside'))),
		fs.statSync(path.join(root, 'outside')).mode,
		fs.readdirSync(root),
	];
	return (change: (folder: string) => void) => {
		removeTree(workspace);
		writeFiles(workspace, {old: 'old'});
		fs.symlinkSync('../outside', path.join(workspace, 'out'));
		const before = stateOutside();
		try {
			change(workspace);
			return true;
		} catch (error) {
			t.regex(error.message, /is (?:damaged|missing)/);
			return false;
		} finally {
			t.deepEqual(stateOutside(), before);
		}
	};
}

test("a request's damaged record is refused or taken whole, and changes nothing outside the workspace", t => {
	const tryChange = changer(t);
	const sound = {
		startedAt: 1,
		entries: [
			{file: 'a', kind: 'directory', mode: 0o755},
			{file: 'a/b', kind: 'file', mode: 0o644, modifiedMs: 2, content: 'AA==', encoding: 'base64'},
			{file: 'link', kind: 'symlink', mode: 0o777, modifiedMs: 2, content: '../outside'},
			{file: 'old', kind: 'gone'},
		],
	};
	const replays = record =>
		tryChange(workspace => {
			replayChanges(JSON.stringify(record), {workspace}, {workspace});
			for (const entry of record.entries) {
				t.regex(entry.kind, /^(?:file|directory|symlink|gone)$/);
				t.true(entry.kind !== 'file' || (typeof entry.content === 'string' && typeof entry.mode === 'number'));
			}
		});
	t.true(replays(sound));
	fc.assert(
		fc.property(damaged(fc.constant(sound), oddPart), record => {
			replays(record);
		}),
		fuzzing(100),
	);
});

test('damaged kept changes are refused or applied, and change nothing outside the workspace', t => {
	const tryChange = changer(t);
	const kept = temporaryFolder(t);
	const sound = {
		removed: ['old'],
		modes: [
			['a', 'directory', 0o755],
			['a/b', 'file', 0o644],
		],
	};
	const applies = manifest =>
		tryChange(workspace => {
			writeFiles(kept, {'changes.json': JSON.stringify(manifest), 'files/a/b': 'new'});
			applyChanges(kept, workspace);
		});
	t.true(applies(sound));
	fc.assert(
		fc.property(damaged(fc.constant(sound), oddPart), manifest => {
			applies(manifest);
		}),
		fuzzing(100),
	);
});

test("a container's damaged end state is refused, or says exactly how many bytes to read", t => {
	const entry = {path: '/a', kind: 'file', mode: 0o644, size: 3, uid: 0, gid: 0, modifiedMs: 1};
	const sound = {image: 'a', removed: ['/b'], entries: [entry]};
	t.deepEqual(parseEndState(JSON.stringify(sound)), sound as any);
	const property = fc.property(damaged(fc.constant(sound)), list => {
		const bytes = contentBytesOf(parseEndState(JSON.stringify(list))?.entries ?? []);
		t.true(Number.isSafeInteger(bytes) && bytes >= 0, JSON.stringify(list));
	});
	fc.assert(property, fuzzing());
});

test("a damaged request in a journal is refused or answered, and never with a file from outside its run's folder", t => {
	const root = temporaryFolder(t);
	const directory = path.join(root, 'run');
	writeFiles(root, {
		private: 'private',
		'run/transcripts/c1t1a1-try-1.jsonl':
			'{"kind":"user","text":"Go."}\n{"kind":"note","topic":"reply","text":"Done."}\n',
	});
	const changes = path.join(tryDirectory(directory, 'c1t1a1', 1), 'request-1.json');
	writeFiles(root, {[path.relative(root, changes)]: '{}'});
	const reply = {text: '', stopReason: 'done'};
	const sound = {
		prompt: 'a',
		world: 'b',
		from: 0,
		to: 2,
		textLine: 1,
		reply,
		changes: 'request-1.json',
		workspace: '/a',
	};
	const recall = record => {
		const known = {directory, trial: 'c1t1a1', tryNumber: 1, conditions: {versions: {trialgrid: '0.2.0'}}};
		const earlier: any = {...known, ending: {requests: [record]}, result: {spend: {}}};
		return new StoredTry(earlier).recall(record, {workspace: '/b'}).answer;
	};

	t.like(recall(sound), {reply: {text: 'Done.'}, changes: '{}'});
	const odd = fc.oneof(
		oddValue,
		fc.constantFrom(path.join(root, 'private'), '../../../private', '../../../../private', 7),
	);
	const property = fc.property(damaged(fc.constant(sound), odd), written => {
		const {data: record} = requestRecordSchema.safeParse(written);
		let answer;
		let refusal = '';
		try {
			answer = record?.reply && recall(record);
		} catch (error) {
			refusal = error.message;
		}

		t.regex(refusal, /^$|is (?:damaged|missing)$/);
		t.true(!answer || (typeof answer.reply.text === 'string' && answer.changes !== 'private'));
	});
	fc.assert(property, fuzzing());
});
