import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {listRuns} from '../journal/find-run.js';
import {resultJson} from '../reports/json.js';
import {summaryLines} from '../reports/summary.js';
import type {RunState} from '../results/state.js';
import {shellWord, shownPath} from '../support/paths.js';
import {safeJson} from '../support/safe-text.js';
import {outputWidth, print} from './output.js';

export function printResult(state: RunState, directory: string, asJson: boolean | undefined): void {
	print(asJson ? safeJson(resultJson(state)) : summaryLines(state, outputWidth(), resumeCommand(directory)).join('\n'));
}

function resumeCommand(directory: string): string {
	const root = path.resolve(directory, '../../..');
	const latest = listRuns(root).at(-1);
	const bench = latest && root !== fs.realpathSync(process.cwd()) ? [shownPath(root)] : [];
	const run = latest === directory ? [] : ['--run', latest ? path.basename(directory) : shownPath(directory)];
	return ['trialgrid', 'run', ...bench, '--resume', ...run].map(word => shellWord(word)).join(' ');
}
