import {fit, wrap} from '../reports/fit.js';
import {paint} from '../reports/paint.js';
import {badges} from '../reports/wording.js';

const keyWidth = 11;

const faults: Record<keyof typeof badges, string> = {
	boot: 'setup failed, or the agent could not start',
	timeout: 'past the trial\'s time',
	budget: 'past its money',
	cancelled: 'aborted, or cut off by a stop',
	process: 'the test threw, or its process died',
	protocol: 'the provider failed, or an observation broke the schema',
	expect: 'an expect failed',
	unproven: 'the app or device was absent',
	indiscriminate: 'the task cannot tell right from wrong',
};

export function helpLines(bindings: Array<{shown: string; help: string}>, width: number): string[] {
	const entry = (sign: string, meaning: string): string[] => wrap(meaning, width - keyWidth).map((line, index) => fit(index === 0 ? sign : '', keyWidth) + line);
	return [
		paint.strong('Keys'),
		...bindings.flatMap(({shown, help}) => entry(paint.key(shown), help)),
		'',
		paint.strong('Trials'),
		...entry(`${paint.good('✓')} ${paint.bad('✗')}`, 'passed, failed'),
		...entry(`${paint.active('⠹')} ${paint.faint('·')}`, 'running, not started'),
		...entry(paint.active('▁▄█ a b'), 'a number from low to high; a label, by its letter in the results'),
		...entry(paint.warning('?'), 'ended without observing the score'),
		'',
		paint.strong('Faults') + paint.faint('  left out of the score, and counted in its bounds'),
		...Object.entries(faults).flatMap(([kind, meaning]) => entry(paint.warning(badges[kind as keyof typeof badges]), `${kind}: ${meaning}`)),
	];
}
