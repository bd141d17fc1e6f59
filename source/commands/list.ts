import {locateBench} from '../bench/locate.js';
import {openBench} from '../launch/open-bench.js';
import {planLines} from '../reports/plan-text.js';
import {safeJson} from '../support/safe-text.js';
import type {Action} from './commands.js';
import {print, printProblem} from './output.js';
import {readOverrides} from './overrides.js';

const list: Action = async ([directory], flags) => {
	const {plan, skipped, misspellings, close} = await openBench(locateBench(directory), readOverrides(flags));
	await close();
	for (const misspelling of misspellings) {
		printProblem('warning', misspelling);
	}

	print(flags.json ? safeJson(plan) : planLines(plan, skipped).join('\n'));
	return 0;
};

export default list;
