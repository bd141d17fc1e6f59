import {setTimeout as delay} from 'node:timers/promises';
import test from 'ava';
import {TrialClock} from '../../source/runner/clock.js';

test('a remote trial times out only at a word from its worker, and doubt gives back the silence', async t => {
	let timeouts = 0;
	const clock = new TrialClock(20, () => timeouts++);
	clock.heard();
	clock.start();
	await delay(60);
	t.deepEqual([clock.leftMs, timeouts], [0, 0]);

	clock.doubt();
	clock.doubt();
	await delay(60);
	t.is(clock.leftMs, 20);
	clock.heard();
	t.is(timeouts, 0);

	await delay(60);
	clock.heard();
	t.is(timeouts, 1);
});
