import fs from 'node:fs';
import path from 'node:path';
import {limits} from '../../../core/plan/limits.js';
import {isFile} from '../../../support/find-files.js';

const folder = '/logs/agent';
// Harbor keeps what its solution runner and each agent printed under these names.
const agentLog = /\/logs\/agent\/(?:(?:oracle|claude-code|codex|gemini-cli|opencode)\.txt|trajectory\.json)/g;
// These read whatever is in the folder. Copying to it or from it, or printing a list of it, changes no reward.
const scans = [
	/\b(?:listdir|scandir|walk|glob)\((?:[\w.]{1,20}\()?\/logs\/agent\b/,
	/\/logs\/agent\/?\)?\.(?:r?glob|iterdir|walk)\(/,
	/\$\((?:find|ls)(?: -\w+)* \/logs\/agent\b/,
	/\b(?:cat|head|tail|jq|grep|for \w+ in) [^\n;]{0,200}\/logs\/agent\/\*/,
	/\bgrep [^\n;]{0,200} \/logs\/agent\/?(?![\w./-])/,
	/\bfind \/logs\/agent\b[^\n;]{0,200}\b(?:cat|grep)\b/,
];
// Such as `LOGS=/logs/agent` and `logs: Path = Path(/logs/agent)`, once their quotes are gone.
const assignment = /^[\t ]*(?:export )?(\w+)(?:: \w+)? ?= ?(?:[\w.]+\()?\/logs\/agent\/?\)?[\t ]*(?:#.*)?$/gm;

/**
Finds a log of Harbor's that a grader's scripts name or scan for, and that the agent is not told to write. Such a grader
takes the answer from the log, or takes its absence to mean that the solution ran. Either way its reward would be wrong.
*/
export function agentLogReadBy(tests: string, instruction: string): string | undefined {
	const scripts = fs
		.readdirSync(tests)
		.toSorted()
		.map(name => path.join(tests, name))
		.filter(file => /\.(?:sh|py)$/.test(file) && isFile(file) && fs.statSync(file).size <= limits.taskFileBytes)
		.map(file => fs.readFileSync(file, 'utf8'))
		.filter(script => script.includes(folder))
		.map(script => withWholePaths(script));
	const named = scripts.flatMap(code => code.match(agentLog) ?? []).find(log => !instruction.includes(log));
	const isScanned = !instruction.includes(folder) && scripts.some(code => scans.some(scan => scan.test(code)));
	return named ?? (isScanned ? `${folder}/*` : undefined);
}

/** Drops a script's comments and quotes, and writes out the paths that it builds from the folder's. */
function withWholePaths(script: string): string {
	const code = script.replaceAll(/^[\t ]*#.*|["']/gm, '');
	const variables = new Set([...code.matchAll(assignment)].map(([, name]) => name));
	return code
		.replaceAll(/\${(\w+)}|(?<![\w./$-])\$?(\w+)/g, (word, braced?: string, bare?: string) =>
			variables.has(braced ?? bare) ? folder : word,
		)
		.replaceAll(/\/logs\/agent\/?\)?(?: \/ |, | \+ \/?)/g, `${folder}/`);
}
