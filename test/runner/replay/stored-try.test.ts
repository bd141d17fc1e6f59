import test from 'ava';
import {noSpend} from '../../../source/core/results/spend.js';
import {StoredTry} from '../../../source/runner/replay/stored-try.js';
import {clip} from '../../../source/support/clip.js';
import {temporaryFolder, writeFiles} from '../../helpers/bench.js';

function entriesOf(t, trialgrid: string, entry: object) {
	const directory = temporaryFolder(t);
	writeFiles(directory, {'transcripts/c1t1a1-try-1.jsonl': `${JSON.stringify(entry)}\n`});
	const earlier: any = {
		directory,
		trial: 'c1t1a1',
		tryNumber: 1,
		conditions: {versions: {trialgrid}},
		ending: {},
		result: {spend: noSpend()},
	};
	return new StoredTry(earlier).entries;
}

test('only the entries of 0.1.0 get fields from their wording', t => {
	const entry = {kind: 'user', text: clip('a'.repeat(99), 10)};
	t.deepEqual(entriesOf(t, '0.1.0', entry), [{...entry, isClipped: true}]);
	t.deepEqual(entriesOf(t, '0.2.0', entry), [entry]);
});

test('a message that was shortened is replayed, and one whose start is lost is not', t => {
	const entry = {kind: 'user', text: 'The rest.'};
	t.like(entriesOf(t, '0.2.0', {...entry, isClipped: true}), [{isClipped: true}]);
	t.throws(() => entriesOf(t, '0.2.0', {...entry, head: 'abc'}), {message: 'a part of its transcript is missing'});
});
