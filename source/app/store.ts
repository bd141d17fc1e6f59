import {createStore, type StoreApi} from 'zustand';
import {slotOf, type Slot} from '../plan/trial-id.js';
import type {RunFeed} from '../results/feed.js';
import {trialAt, type Trial} from '../results/state.js';

export type View = 'live' | 'results';

export type Question = {type: 'abort'; slot: Slot} | {type: 'quit'};

export type AppState = {
	feed: RunFeed;
	warnings: string[];
	/** The frame's time. The run's state changes in place, so this is what tells React to draw. */
	now: number;
	view: View;
	isHelpOpen: boolean;
	question?: Question;
	/** Until a key has chosen a trial, the cursor rests where the action is. */
	chosen?: Slot;
	/** Which list the up and down keys move in. */
	focus: 'grid' | 'running';
	scroll: number;
	/** Shown in the footer until the next key. */
	notice?: string;
	/** The trials that ended last, newest first. */
	recent: Trial[];
	/** The app closes as soon as the run has ended. */
	isLeaving: boolean;
};

export type AppStore = StoreApi<AppState>;

const frameMs = 100;
const mostRecent = 60;

/** Draws at most ten frames a second, and none once nothing moves. Returns the store and the way to let go of the feed. */
export function connectStore(feed: RunFeed, initial: Pick<AppState, 'warnings' | 'isLeaving'>): {store: AppStore; disconnect: () => void} {
	const store = createStore<AppState>(() => ({
		...initial, feed, now: Date.now(), view: feed.state.status === 'running' ? 'live' : 'results', isHelpOpen: false, focus: 'grid', scroll: 0, recent: [],
	}));
	const {recent} = store.getState();
	let timer: NodeJS.Timeout | undefined;
	let isSoon = false;

	function schedule(delayMs: number): void {
		clearTimeout(timer);
		isSoon = delayMs <= frameMs;
		timer = setTimeout(() => {
			isSoon = false;
			store.setState({now: Date.now()});
			if (feed.state.status === 'running') {
				// Spinners need every frame; the clock alone, one a second.
				schedule(feed.state.running.size > 0 ? frameMs : 1000);
			}
		}, delayMs);
	}

	const unsubscribe = feed.subscribe(event => {
		if (event?.type === 'trial-ended') {
			recent.unshift(trialAt(feed.state, slotOf(event.trial, feed.state.plan)!)!);
			recent.length = Math.min(recent.length, mostRecent);
		} else if (event?.type === 'run-ended') {
			store.setState({
				view: 'results', scroll: 0, question: undefined, notice: undefined,
			});
		}

		if (!isSoon) {
			schedule(frameMs);
		}
	});
	schedule(frameMs);

	return {
		store,
		disconnect() {
			clearTimeout(timer);
			unsubscribe();
		},
	};
}
