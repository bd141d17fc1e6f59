import {listRuns} from '../journal/find-run.js';
import {journalFile} from '../journal/layout.js';
import {LineReader} from '../journal/line-reader.js';
import type {Check, Plan} from '../plan/plan.js';
import {isFlagged, verdictsOf} from '../results/checks.js';

/** Marks each task with what the stored reference runs found of it. A flag stays until the task changes: else one could check until it passed. */
export async function withStoredChecks(plan: Plan, root: string): Promise<Plan> {
	if (!plan.tasks.some(({check}) => check)) {
		return plan;
	}

	const found = new Map<string, Check>();
	for (const directory of listRuns(root).filter(run => isReferenceRun(run))) {
		const {openRun} = await import('../stored/open-run.js');
		const state = openRun(directory);
		for (const [task, check] of verdictsOf(state).entries()) {
			const {hash} = state.plan.tasks[task]!;
			found.set(hash, combined(found.get(hash), check));
		}
	}

	return {...plan, tasks: plan.tasks.map(task => ({...task, check: task.check && (found.get(task.hash) ?? task.check)}))};
}

function combined(earlier: Check | undefined, later: Check): Check {
	if (!earlier || earlier.verdict === 'unchecked' || later.verdict === 'unchecked') {
		return later.verdict === 'unchecked' ? earlier ?? later : later;
	}

	const worst = isFlagged(earlier) ? earlier : later;
	return worst.verdict === 'broken' && [earlier, later].some(({verdict}) => verdict !== 'broken' && verdict !== 'indiscriminate') ? {...worst, verdict: 'flaky'} : worst;
}

/** By its first line alone, since there may be a thousand runs. Inside a string the quotes would be escaped. */
function isReferenceRun(directory: string): boolean {
	const [first = ''] = new LineReader(journalFile(directory)).newLines();
	return first.includes('"isReference":true');
}
