import fs from 'node:fs';
import path from 'node:path';
import {limits} from '../../../core/plan/limits.js';
import {isFile} from '../../../support/find-files.js';

// Harbor keeps what its solution runner and each agent printed under these names.
const agentLog = /\/logs\/agent\/(?:(?:oracle|claude-code|codex|gemini-cli|opencode)\.txt|trajectory\.json)/g;

/**
Finds a log of Harbor's that a grader's scripts name, and that the agent is not told to write. Such a grader takes the
answer from the log, or takes its absence to mean that the solution ran. Either way its reward would be wrong here.
*/
export function agentLogReadBy(tests: string, instruction: string): string | undefined {
	return fs
		.readdirSync(tests)
		.toSorted()
		.map(name => path.join(tests, name))
		.filter(file => /\.(?:sh|py)$/.test(file) && isFile(file) && fs.statSync(file).size <= limits.taskFileBytes)
		.map(file => fs.readFileSync(file, 'utf8').replaceAll(/^[\t ]*#.*/gm, ''))
		.flatMap(code => code.match(agentLog) ?? [])
		.find(log => !instruction.includes(log));
}
