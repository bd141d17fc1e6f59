import {
	Box, useInput, useWindowSize, type Key,
} from 'ink';
import type {ReactElement} from 'react';
import {useStore} from 'zustand';
import {resultLines} from '../reports/summary.js';
import {Footer} from './components/footer.js';
import {Header, headerRows} from './components/header.js';
import {helpLines} from './help-lines.js';
import {bindings, pressed} from './keys.js';
import type {Size} from './layout.js';
import type {AppState, AppStore} from './store.js';
import {LiveView} from './views/live-view.js';
import {ScrolledView} from './views/scrolled-view.js';

const namedKeys = ['upArrow', 'downArrow', 'leftArrow', 'rightArrow', 'pageUp', 'pageDown', 'home', 'end', 'tab', 'escape', 'return', 'backspace'] as const;

/** Keys typed quickly, or over a slow link, arrive together. */
function keysIn(input: string, key: Key): string[] {
	const named = namedKeys.find(name => key[name]);
	if (named ?? key.ctrl) {
		return [named?.replace('Arrow', '') ?? `ctrl-${input}`];
	}

	return [...input].map(character => ({'\t': 'tab', '\u0003': 'ctrl-c'})[character] ?? character);
}

export function App({store}: {readonly store: AppStore}): ReactElement {
	const app = useStore(store);
	const {columns, rows} = useWindowSize();
	const size = {width: Math.max(20, columns - 2), height: Math.max(1, rows - headerRows - 1)};
	useInput((input, key) => {
		for (const name of keysIn(input, key)) {
			store.setState(pressed(store.getState(), name, size));
		}
	});

	return (
		<Box flexDirection='column' width={columns} height={rows} paddingLeft={1} overflowY='hidden'>
			<Header app={app} width={size.width}/>
			<Box flexDirection='column' height={size.height} flexShrink={0} overflowY='hidden'>
				<Body app={app} size={size}/>
			</Box>
			<Footer app={app} width={size.width}/>
		</Box>
	);
}

function Body({app, size}: {readonly app: AppState; readonly size: Size}): ReactElement {
	if (app.view === 'live' && !app.isHelpOpen) {
		return <LiveView app={app} size={size}/>;
	}

	return <ScrolledView lines={app.isHelpOpen ? helpLines(bindings, size.width) : resultLines(app.feed.state, size.width)} scroll={app.scroll} size={size}/>;
}
