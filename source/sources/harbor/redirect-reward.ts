import {randomBytes} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {limits} from '../../core/plan/limits.js';
import {readTree} from '../../world/workspace/tree.js';

/** `folder` has those of the tests' files that name the reward file, edited to call it `name` instead. */
export type Redirect = {folder: string; name: string};

const inItsFolder = /(?<=verifier\/)reward(?=\.(?:txt|json)\b)/g;
// Such as `$LOG_DIR/reward.txt`, `logs / "reward.txt"` and `join(reward_dir, 'reward.json')`.
const inFolderOfLogs = /(?<=(?:log|verif|reward)\w{0,20}[ "')}]{0,3}[+,/][ "'/]{0,3})reward(?=\.(?:txt|json)\b)/gi;
const anywhere = /(?<![\w.-])reward(?=\.(?:txt|json)\b)/g;

/**
The agent's services and code run while the grader does, and could write the reward file at any moment. So the grader
writes to a name that did not exist when the agent worked.
*/
export function redirectReward(tests: string, folder: string, instruction: string): Redirect | undefined {
	const tree = readTree(tests);
	const scripts = [...tree]
		.filter(([, {kind, size}]) => kind === 'file' && size <= limits.taskFileBytes)
		.map(([relative, {file, mode}]) => ({relative, mode, text: fs.readFileSync(file, 'latin1')}))
		.filter(({text}) => !text.includes('\0') && text.search(anywhere) !== -1);
	// A grader may put the path together from parts. But a task may also have a file of its own by that name.
	const hasNamesake = [instruction, ...tree.keys()].some(text => text.search(anywhere) !== -1);
	const hasWholePath = scripts.some(({text}) => text.search(inItsFolder) !== -1);
	if (!hasWholePath && (hasNamesake || scripts.length === 0)) {
		return undefined;
	}

	const besideWholePath = hasNamesake ? inItsFolder : inFolderOfLogs;
	const mentions = hasWholePath ? besideWholePath : anywhere;
	const name = `.${randomBytes(8).toString('hex')}`;
	for (const {relative, mode, text} of scripts) {
		const copy = path.join(folder, relative);
		fs.mkdirSync(path.dirname(copy), {recursive: true});
		fs.writeFileSync(copy, text.replaceAll(mentions, name), {encoding: 'latin1', mode});
	}

	return {folder, name};
}
