import process from 'node:process';
import {render} from 'ink';
import type {RunFeed} from '../results/feed.js';
import {App} from './app.js';
import {connectStore} from './store.js';

export type AppOptions = {
	warnings: string[];
	/** Closes the app once the run has ended. */
	signal: AbortSignal;
};

/** Takes over the terminal, and resolves when it has been given back. */
export async function showApp(feed: RunFeed, {warnings, signal}: AppOptions): Promise<void> {
	const isCi = !['', '0', 'false'].includes(process.env.CI ?? '');
	const {store, disconnect} = connectStore(feed, {warnings, isLeaving: isCi || signal.aborted});
	// A terminal that has closed fails every call, and SIGHUP is on its way.
	process.stdin.on('error', () => undefined);
	const instance = render(<App store={store}/>, {
		alternateScreen: true, interactive: true, incrementalRendering: true, exitOnCtrlC: false, patchConsole: false, maxFps: 60,
	});
	signal.addEventListener('abort', () => {
		store.setState({isLeaving: true});
	});
	store.subscribe(({isLeaving}) => {
		if (isLeaving && feed.state.status !== 'running') {
			disconnect();
			instance.unmount();
		}
	});

	try {
		await instance.waitUntilExit();
	} finally {
		disconnect();
	}
}
