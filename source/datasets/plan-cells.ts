import type {AgentOptions} from '../agents/define.js';
import type {DescribedCell} from '../cells/describe-cells.js';
import {planCells, type CellContext} from '../cells/plan-cells.js';
import {hashOf} from '../plan/hash.js';
import type {Cell} from '../plan/plan.js';
import {isOutsider} from '../plan/subjects.js';
import type {CellSetup, MemoryMode} from './executor.js';

export type CellRules = {
	/** What bears on every cell's results, and on those of a cell with memory. */
	conditions: unknown;
	memoryConditions: unknown;
	/** Every trial runs the author's code, whatever its agent. */
	hasAuthorsCode: boolean;
};

const memoryModes = ['full', 'off', 'on'];

/** A dataset's cells: how each is run, and a hash that covers what the dataset adds to it. */
export function planDatasetCells(described: DescribedCell[], context: CellContext, rules: CellRules): {cells: Cell[]; setups: Map<string, CellSetup>} {
	const {cells, cellJobs} = planCells(described, context);
	const setups = new Map<string, CellSetup>();
	return {
		setups,
		cells: cells.map((cell, index) => {
			const memory = (cell.axes.memory ?? 'full') as MemoryMode;
			if (!memoryModes.includes(memory)) {
				throw context.blame(`"memory" may be 'off', 'on' or 'full', but got "${memory}".`, ['matrix', 'memory']);
			}

			const agent = cell.agent as AgentOptions;
			const hasWorkspace = isOutsider(cell) || Boolean(agent.workspaceTools?.length);
			const needsWorker = hasWorkspace || rules.hasAuthorsCode || described[index]!.codePaths.length > 0 || described[index]!.hasScript;
			setups.set(cell.id, {
				job: cellJobs.get(cell.id)!, memory, hasWorkspace, agent: needsWorker ? undefined : agent,
			});
			return {...cell, hash: hashOf([cell.hash, rules.conditions, memory === 'on' && rules.memoryConditions])};
		}),
	};
}
