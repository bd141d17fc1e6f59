import type {ReactElement} from 'react';
import {cut, widthOf} from '../../reports/fit.js';
import {paint} from '../../reports/paint.js';
import {trialName} from '../../reports/wording.js';
import {bindings} from '../keys.js';
import type {AppState} from '../store.js';
import {Lines} from './lines.js';

export function Footer({app, width}: {readonly app: AppState; readonly width: number}): ReactElement {
	return <Lines lines={[footerLine(app, width)]} width={width}/>;
}

function footerLine(app: AppState, width: number): string {
	const {question, notice, feed: {state}} = app;
	if (question) {
		const text = question.type === 'abort' ? `Abort ${cut(trialName(state.plan, question.slot), width - 24, 'middle')}?` : 'Stop the run and quit? It can be resumed.';
		return `${paint.selected(paint.warning(` ${text} `))} ${paint.key('y')} yes  ${paint.key('n')} no`;
	}

	if (notice) {
		return paint.warning(notice);
	}

	const hints = bindings
		.filter(({hint, when}) => hint && when(app))
		.map(({shown, hint}) => `${paint.key(shown)} ${paint.faint(typeof hint === 'string' ? hint : hint!(app))}`);
	// Help and quit are last, and always stay.
	while (hints.length > 2 && widthOf(hints.join('  ')) > width) {
		hints.splice(-3, 1);
	}

	return hints.join('  ');
}
