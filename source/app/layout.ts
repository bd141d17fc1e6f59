import {trialCount} from '../plan/trial-id.js';
import {widthOf} from '../reports/fit.js';
import type {RunState} from '../results/state.js';
import {clamp} from '../results/statistics.js';
import {safeLine} from '../support/safe-text.js';

/** Of the area between the header and the footer. */
export type Size = {width: number; height: number};

export type GridLayout = {
	nameWidth: number;
	trialsWidth: number;
	scoreWidth: number;
	costWidth: number;
	/** Columns a trial: two leave room for the cursor's brackets. */
	stride: 1 | 2;
	/** Columns from one task's first trial to the next one's. */
	taskWidth: number;
	trialsPerLine: number;
	linesPerCell: number;
	visibleCells: number;
};

export type LiveLayout = {grid: GridLayout; runningRows: number; detailRows: number; recentRows: number; gap: 0 | 1};

// The grid's header, and the rules over the running trials and over the selected one.
const fixedRows = 3;
const leastDetailRows = 1;

/** Depends on the plan and the window alone, so nothing jumps as trials come and go. */
export function layOutLive(state: RunState, {width, height}: Size): LiveLayout {
	const wantedRunning = Math.min(state.plan.settings.concurrency, trialCount(state.plan));
	const room = Math.max(2, height - fixedRows - leastDetailRows);
	const grid = layOutGrid(state, width, room - Math.min(wantedRunning, Math.floor(room / 2)));
	const belowGrid = room - (grid.linesPerCell * grid.visibleCells);
	const runningRows = Math.min(wantedRunning, belowGrid);
	// A blank row between sections, but never at the cost of a trial's row.
	const gap = belowGrid - runningRows >= 3 ? 1 : 0;
	const spare = belowGrid - runningRows - (2 * gap);
	const detailRows = leastDetailRows + Math.min(spare, clamp(Math.floor(spare / 3), 2, 8));
	const rest = spare - (detailRows - leastDetailRows);
	// A list needs its rule and at least one row.
	return rest >= 2 + gap
		? {
			grid, runningRows, detailRows, recentRows: rest - 1 - gap, gap,
		}
		: {
			grid, runningRows, detailRows: detailRows + rest, recentRows: 0, gap,
		};
}

function layOutGrid({plan}: RunState, width: number, height: number): GridLayout {
	const {cells, tasks, settings: {trials}} = plan;
	const perCell = tasks.length * trials;
	const nameWidth = clamp(Math.max(...cells.map(({id}) => widthOf(safeLine(id)))), 4, Math.max(10, Math.floor(width / 4)));
	const scoreWidth = (plan.measures[0]?.type === 'boolean' ? 18 : 22) + String(perCell).length;
	const costWidth = width >= 70 ? 8 : 0;
	const trialsWidth = Math.max(4, width - nameWidth - scoreWidth - costWidth - 2);

	const arrange = (stride: 1 | 2): Pick<GridLayout, 'stride' | 'taskWidth' | 'trialsPerLine'> & {lines: number} => {
		const taskWidth = (trials * stride) + (trials > 1 ? 1 : 0);
		const tasksPerLine = Math.floor((trialsWidth - 1) / taskWidth);
		const trialsPerLine = tasksPerLine > 0 ? tasksPerLine * trials : Math.floor((trialsWidth - 2) / stride);
		return {
			stride, taskWidth, trialsPerLine, lines: Math.ceil(perCell / trialsPerLine),
		};
	};

	const roomy = arrange(2);
	const {lines, ...chosen} = roomy.lines === 1 || roomy.lines * cells.length <= height ? roomy : arrange(1);
	if (lines === 1) {
		// Spare columns go to the tasks' names.
		const longestName = Math.max(...tasks.map(({id}) => widthOf(safeLine(id))));
		chosen.taskWidth = Math.max(chosen.taskWidth, Math.min(Math.max(longestName, trials * chosen.stride) + 3, Math.floor((trialsWidth - 1) / tasks.length)));
	}

	const linesPerCell = clamp(Math.floor(height / cells.length), 1, lines);
	return {
		...chosen,
		nameWidth,
		trialsWidth: lines === 1 ? Math.min(trialsWidth, (chosen.taskWidth * tasks.length) + 1) : trialsWidth,
		scoreWidth,
		costWidth,
		linesPerCell,
		visibleCells: clamp(height, 1, cells.length),
	};
}
