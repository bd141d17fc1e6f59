import {Box} from 'ink';
import type {ReactElement} from 'react';
import {Grid} from '../components/grid.js';
import {RecentList} from '../components/recent-list.js';
import {RunningList} from '../components/running-list.js';
import {TrialDetail} from '../components/trial-detail.js';
import {cursorOf} from '../cursor.js';
import {layOutLive, type Size} from '../layout.js';
import type {AppState} from '../store.js';

export function LiveView({app, size}: {readonly app: AppState; readonly size: Size}): ReactElement {
	const {grid, runningRows, detailRows, recentRows, gap} = layOutLive(app.feed.state, size);
	const shared = {app, cursor: cursorOf(app), width: size.width};
	return (
		<Box flexDirection='column' rowGap={gap}>
			<Grid {...shared} layout={grid}/>
			<RunningList {...shared} rows={runningRows}/>
			<TrialDetail {...shared} rows={detailRows}/>
			{recentRows > 0 && <RecentList {...shared} rows={recentRows}/>}
		</Box>
	);
}
