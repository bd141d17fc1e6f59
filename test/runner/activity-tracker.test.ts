import test from 'ava';
import {loopingAfter, silentAfterMs} from '../../source/core/results/flags.js';
import {ActivityTracker} from '../../source/runner/activity-tracker.js';

test("silence goes by the trial's clock, and ends at any sign of life", t => {
	const clock: any = {leftMs: 10 * silentAfterMs, heldMs: {waiting: 0}};
	const tracker = new ActivityTracker(clock);
	tracker.endSilence();
	clock.leftMs -= silentAfterMs;
	t.false(tracker.isSilent);
	clock.leftMs--;
	t.true(tracker.isSilent);
	tracker.heard({pending: {input: 0, output: 0, usd: 0}, streaming: ''}, []);
	t.is(tracker.silentMs, 0);
});

test('a trial loops while it makes one tool call over and over', t => {
	const tracker = new ActivityTracker({} as any);
	for (let times = 1; times <= loopingAfter; times++) {
		t.false(tracker.isLooping);
		tracker.calledTool({id: `call_${times}`, name: 'shell', input: '{"command":"ls"}'}, []);
	}

	t.true(tracker.isLooping);
	tracker.calledTool({id: 'last', name: 'shell', input: '{"command":"pwd"}'}, []);
	t.false(tracker.isLooping);
});
