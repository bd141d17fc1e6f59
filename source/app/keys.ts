import {trialId} from '../plan/trial-id.js';
import {resultLines} from '../reports/summary.js';
import {clamp} from '../results/statistics.js';
import {
	cursorOf, flaggedTrials, moveSideways, moveToNext, moveVertically, runningTrials,
} from './cursor.js';
import {helpLines} from './help-lines.js';
import {layOutLive, type Size} from './layout.js';
import type {AppState} from './store.js';

export type Binding = {
	keys: string[];
	/** How the keys are written, in the footer, the help and the docs. */
	shown: string;
	help: string;
	/** Its word in the footer, if it has a place there. */
	hint?: string | ((app: AppState) => string);
	when: (app: AppState) => boolean;
	act: (app: AppState, key: string, size: Size) => Partial<AppState>;
};

const isAsking = (app: AppState): boolean => app.question !== undefined;
const isBrowsing = (app: AppState): boolean => !isAsking(app) && !app.isHelpOpen;
const isOnGrid = (app: AppState): boolean => isBrowsing(app) && app.view === 'live';
const isReading = (app: AppState): boolean => !isAsking(app) && !isOnGrid(app);
const isRunning = (app: AppState): boolean => app.feed.state.status === 'running';

const aliases: Record<string, string> = {
	h: 'left', j: 'down', k: 'up', l: 'right',
};

function scrolled(app: AppState, key: string, {width, height}: Size): Partial<AppState> {
	const length = app.isHelpOpen ? helpLines(bindings, width).length : resultLines(app.feed.state, width).length;
	const step = {
		up: -1, down: 1, pageUp: -height, pageDown: height, home: -length, end: length,
	}[key]!;
	const furthest = Math.max(0, length - height);
	return {scroll: clamp(Math.min(app.scroll, furthest) + step, 0, furthest)};
}

/** The first binding that has the key, and applies, takes it. */
export const bindings: Binding[] = [
	{
		keys: ['left', 'right', 'up', 'down'],
		shown: '←↑↓→',
		help: 'Move between trials, and down into the running list (also h j k l)',
		hint: 'move',
		when: isOnGrid,
		act: (app, key, size) => key === 'left' || key === 'right'
			? moveSideways(app, key === 'left' ? -1 : 1)
			: moveVertically(app, layOutLive(app.feed.state, size).grid, key === 'up' ? -1 : 1),
	},
	{
		keys: ['pageUp', 'pageDown', 'home', 'end'],
		shown: 'pgup pgdn',
		help: 'Move a page of trials; home and end go all the way',
		when: isOnGrid,
		act(app, key, size) {
			const {trialsPerLine, linesPerCell} = layOutLive(app.feed.state, size).grid;
			const distance = key.startsWith('page') ? trialsPerLine * linesPerCell : Number.POSITIVE_INFINITY;
			return moveSideways(app, key === 'pageUp' || key === 'home' ? -distance : distance);
		},
	},
	{
		keys: ['up', 'down', 'pageUp', 'pageDown', 'home', 'end'], shown: '↑↓', help: 'Scroll the results or the help', hint: 'scroll', when: isReading, act: scrolled,
	},
	{
		keys: ['tab'],
		shown: 'tab',
		help: 'Select the next running trial',
		when: app => isOnGrid(app) && isRunning(app),
		act: app => moveToNext(app, runningTrials(app), 'No trial is running.'),
	},
	{
		keys: ['x'],
		shown: 'x',
		help: 'Abort the selected trial; asks first',
		hint: 'abort',
		when: app => isOnGrid(app) && isRunning(app),
		act(app) {
			const slot = cursorOf(app);
			return app.feed.state.running.has(trialId(slot)) ? {chosen: slot, question: {type: 'abort', slot}} : {notice: 'That trial is not running. Tab selects one that is.'};
		},
	},
	{
		keys: ['n'],
		shown: 'n',
		help: 'Select the next flagged trial: looping, silent or near its budget',
		hint: 'next flagged',
		when: app => isOnGrid(app) && isRunning(app),
		act: app => moveToNext(app, flaggedTrials(app), 'No trial is flagged.'),
	},
	{
		keys: ['p'],
		shown: 'p',
		help: 'Pause or go on: running trials finish, and no new one starts',
		hint: ({feed}) => feed.state.paused ? 'go on' : 'pause',
		when: app => isBrowsing(app) && isRunning(app),
		act({feed}) {
			feed.send({type: feed.state.paused ? 'unpause' : 'pause'});
			return {};
		},
	},
	{
		keys: ['1', '2'],
		shown: '1 2',
		help: 'Show the live grid, or the results',
		when: app => !isAsking(app),
		act: (_app, key) => ({view: key === '1' ? 'live' : 'results', isHelpOpen: false, scroll: 0}),
	},
	{
		keys: ['y', 'Y'],
		shown: 'y',
		help: 'Answer yes; any other key is no',
		when: isAsking,
		act({feed, question}) {
			if (question?.type === 'abort') {
				const trial = trialId(question.slot);
				if (!feed.state.running.has(trial)) {
					return {notice: 'That trial has ended already.'};
				}

				feed.send({type: 'abort', trial});
				return {};
			}

			feed.send({type: 'stop'});
			return {isLeaving: true};
		},
	},
	{
		keys: ['escape', 'q', '?'], shown: 'esc', help: 'Close the help', hint: 'close', when: app => app.isHelpOpen, act: () => ({isHelpOpen: false, scroll: 0}),
	},
	{
		keys: ['?'], shown: '?', help: 'Show the keys and the grid\'s signs', hint: 'help', when: isBrowsing, act: () => ({isHelpOpen: true, scroll: 0}),
	},
	{
		keys: ['q'], shown: 'q', help: 'Quit; asks first if that would stop the run', hint: 'quit', when: isBrowsing, act: app => isRunning(app) ? {question: {type: 'quit'}} : {isLeaving: true},
	},
	{
		keys: ['ctrl-c'],
		shown: 'ctrl-c',
		help: 'Stop the run and quit at once; it can be resumed',
		when: () => true,
		act({feed}) {
			feed.send({type: 'interrupt', signal: 'Ctrl-C'});
			return {isLeaving: true};
		},
	},
];

/** Any key ends a question and clears a notice. */
export function pressed(app: AppState, typed: string, size: Size): Partial<AppState> {
	const key = aliases[typed] ?? typed;
	const binding = bindings.find(({keys, when}) => keys.includes(key) && when(app));
	return {
		question: undefined, notice: undefined, ...binding?.act(app, key, size), now: Date.now(),
	};
}
