import {setImmediate as nextTurn} from 'node:timers/promises';
import test from 'ava';
// This must be loaded before the runner.
import {stopTime} from '../helpers/stopped-time.js';
import {fakeRun, passes} from '../helpers/fake-run.js';
import {listPrice, sameUsd} from '../helpers/provider.js';
import {times} from '../helpers/runs.js';

/** Trials that pass when the test says so. Once `finish` resolves, the runner has done all that follows from it. */
function heldTrials() {
	const releases = new Map();
	return {
		async act(link, {id}) {
			await new Promise(resolve => {
				releases.set(id, resolve);
			});
			passes(link);
		},
		async finish(id: string) {
			releases.get(id)();
			await nextTurn();
		},
	};
}

const quote = {role: 'subject', engine: {provider: 'openai', model: 'm'}, worstInput: 100, likelyInput: 100};
const counted = output => ({outcome: 'counted', tokens: {input: 100, output}});

test('a pause lets running trials finish and starts no more, until it is lifted', async t => {
	const {act, finish} = heldTrials();
	const {run, started, endings} = await fakeRun(t, act, {trials: 4, settings: {concurrency: 2}});
	run.send({type: 'pause'});
	await finish('c1t1a1');
	await finish('c1t1a2');
	t.deepEqual(endings(), ['scored', 'scored']);
	t.is(started().length, 2);
	run.send({type: 'unpause'});
	t.deepEqual(started(), ['c1t1a1', 'c1t1a2', 'c1t1a3', 'c1t1a4']);
});

test('more concurrency starts trials at once, and less cuts none off', async t => {
	const {act, finish} = heldTrials();
	const {run, started, endings} = await fakeRun(t, act, {trials: 5, settings: {concurrency: 1}});
	run.send({type: 'concurrency', value: 3});
	t.is(started().length, 3);
	run.send({type: 'concurrency', value: 1});
	await finish('c1t1a1');
	await finish('c1t1a2');
	t.is(started().length, 3);
	await finish('c1t1a3');
	t.is(started().length, 4);
	t.deepEqual(endings(), times(3, 'scored'));
});

test('an aborted cell starts no more trials, and the other cell goes on', async t => {
	const {act, finish} = heldTrials();
	const options = {cells: ['a', 'b'], trials: 2, settings: {concurrency: 2}};
	const {run, ended, events, started, endings} = await fakeRun(t, act, options);
	run.send({type: 'abort-cell', cell: 0});
	await finish('c2t1a1');
	await finish('c2t1a2');
	await ended;
	t.deepEqual(started(), ['c1t1a1', 'c2t1a1', 'c2t1a2']);
	t.deepEqual(endings(), ['cancelled/person', 'scored', 'scored']);
	t.like(events('run-ended'), [{status: 'stopped', reason: 'a cell was aborted'}]);
});

test('a resume redoes what a stop cut off, and no score', async t => {
	const {act, finish} = heldTrials();
	const options = {trials: 3, settings: {concurrency: 1}};
	const first = await fakeRun(t, act, options);
	await finish('c1t1a1');
	first.run.send({type: 'stop'});
	await first.ended;

	const second = await fakeRun(t, passes, {...options, resumes: first});
	await second.ended;
	t.deepEqual(second.started(), ['c1t1a1', 'c1t1a2', 'c1t1a2', 'c1t1a3']);
	t.deepEqual(second.endings(), ['scored', 'cancelled/harness', 'scored', 'scored']);
});

async function actsForEver(link) {
	link.enter('act');
	return Promise.race([]);
}

test("only the agent's own running time is on its clock and in agentMs, and each phase has the whole limit", async t => {
	const skip = stopTime(t);
	async function meetsEverything(link) {
		skip(3000);
		link.enter('act');
		for (const reason of ['preparing', 'retry', 'grading']) {
			skip(1000);
			link.holdClock(reason, 60_000);
			skip(5000);
			link.releaseClock(reason);
		}

		skip(14_000, {isAsleep: true});
		link.enter('grade');
		skip(500);
		passes(link);
	}

	const {ended, events} = await fakeRun(t, meetsEverything, {settings: {timeoutMs: 4000}});
	await ended;
	const [{fault, phases, durationMs}] = events('trial-ended');
	t.is(fault, undefined);
	t.like(phases, {setupMs: 5000, gradingMs: 8500});
	// The start of a sleep is known to within a beat.
	t.true(phases.agentMs >= 3000 && phases.agentMs < 3500, String(phases.agentMs));
	t.is(durationMs, 35_500);
});

test("an agent's requests share one limit, and a test that hangs before any is not the subject's fault", async t => {
	const skip = stopTime(t);
	async function asksTwice(link, {attempt}) {
		for (const phase of attempt === 1 ? ['act', 'grade', 'act'] : ['grade', 'grade']) {
			link.enter(phase);
			skip(2500);
		}
	}

	const {ended, endings} = await fakeRun(t, asksTwice, {trials: 2, settings: {timeoutMs: 4000, concurrency: 1}});
	await ended;
	t.deepEqual(endings(), ['timeout/subject', 'timeout/harness']);
});

test("a timeout spent on one silent call is the provider's, unless the model was thinking", async t => {
	const skip = stopTime(t);
	async function waitsForModel(link, {attempt}) {
		link.enter('act');
		link.doing({kind: 'model', text: 'waiting', isThinking: attempt === 2});
		skip(4000);
	}

	const {ended, endings} = await fakeRun(t, waitsForModel, {trials: 2, settings: {timeoutMs: 4000, concurrency: 1}});
	await ended;
	t.deepEqual(endings(), ['timeout/provider', 'timeout/subject']);
});

test("a suspension is not the trial's time, and its limit holds again afterwards", async t => {
	const skip = stopTime(t);
	const {run, events, endings} = await fakeRun(t, actsForEver, {settings: {timeoutMs: 4000}});
	skip(1000);
	run.send({type: 'suspend', isSuspended: true});
	skip(4500);
	run.send({type: 'suspend', isSuspended: false});
	skip(2999);
	t.deepEqual(endings(), []);
	skip(1);
	t.like(events('trial-ended'), [{fault: {kind: 'timeout', cause: 'subject'}, waitedMs: 4500}]);
});

test("waiting for room in the budget is not the trial's time", async t => {
	const skip = stopTime(t);
	// Each call reserves all of the total, so they go one by one, and the last waits far past its limit.
	async function callsSlowly(link) {
		const {call} = await link.reserve(quote);
		await nextTurn();
		skip(2000);
		await link.settle(call, counted(20));
		passes(link);
	}

	const settings = {concurrency: 5, timeoutMs: 5000, budget: {totalUsd: 1}, prices: {m: listPrice}};
	const {ended, events, endings} = await fakeRun(t, callsSlowly, {trials: 5, settings});
	await ended;
	t.deepEqual(endings(), times(5, 'scored'));
	t.deepEqual(
		events('trial-ended').map(({waitedMs}) => waitedMs),
		[0, 2000, 4000, 6000, 8000],
	);
});

test('trials that call without end spend the total and no more, and a resume spends nothing further', async t => {
	let billedUsd = 0;
	async function callsForEver(link) {
		for (;;) {
			const {call, cap = 400} = await link.reserve(quote);
			const output = Math.min(cap, 400);
			billedUsd += (100 * listPrice.input + output * listPrice.output) / 1e6;
			await link.settle(call, {...counted(output), hitCap: output < 400});
		}
	}

	const options = {trials: 30, settings: {concurrency: 8, budget: {totalUsd: 0.05}, prices: {m: listPrice}}};
	const first = await fakeRun(t, callsForEver, options);
	await first.ended;
	t.deepEqual(first.endings(), times(8, 'budget/harness'));

	const second = await fakeRun(t, callsForEver, {...options, resumes: first});
	await second.ended;
	t.true(billedUsd > 0.049 && billedUsd <= 0.05, String(billedUsd));
	t.true(sameUsd(second.run.state.spend.knownUsd, billedUsd));
});
