import process from 'node:process';
import {findRun, nearestRunsRoot} from '../journal/find-run.js';
import {exitCodeOf} from '../results/exit-code.js';
import {checkGates} from '../results/gates.js';
import {openRun} from '../stored/open-run.js';
import type {Action} from './commands.js';
import {readGates} from './overrides.js';
import {printResult} from './print-result.js';

const result: Action = async ([name], flags) => {
	const directory = findRun(name, nearestRunsRoot(process.cwd()));
	const state = openRun(directory);
	const {settings, measures} = state.plan;
	settings.gates = readGates(flags) ?? settings.gates;
	checkGates(settings.gates, measures);
	printResult(state, directory, flags.json);
	return exitCodeOf(state);
};

export default result;
