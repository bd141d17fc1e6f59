import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {redirectReward} from '../../../source/sources/harbor/redirect-reward.js';
import {temporaryFolder, writeFiles} from '../../helpers/bench.js';

test("every way of naming the reward file gets the new name, and a task's own file keeps its name", t => {
	const root = temporaryFolder(t);
	const lines = [
		'echo 0 > /logs/verifier/reward.txt',
		'echo 1 > "$LOG_DIR"/reward.txt',
		'(Path("/logs/verifier") / "reward.json").write_text(text)',
		"open(os.path.join(REWARD_DIR, 'reward.txt'))",
		'cat $WORK/reward.txt',
	];
	writeFiles(root, {'tests/test.sh': lines.join('\n')});
	const unchanged = instruction => {
		const {folder} = redirectReward(path.join(root, 'tests'), temporaryFolder(t), instruction)!;
		const edited = fs.readFileSync(path.join(folder, 'test.sh'), 'utf8').split('\n');
		return edited.filter(line => lines.includes(line));
	};

	t.deepEqual(unchanged('Go.'), lines.slice(-1));
	t.deepEqual(unchanged('Write logs/reward.txt.'), lines.slice(1));
});
