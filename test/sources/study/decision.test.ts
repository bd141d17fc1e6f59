import test from 'ava';
import fc from 'fast-check';
import {rateDifference} from '../../../source/core/results/difference.js';
import {reduce} from '../../../source/core/results/reducer.js';
import {decisionOf} from '../../../source/core/results/verdict/decision.js';
import {tallyOf} from '../../../source/core/results/verdict/tally.js';
import {detectableDifference} from '../../../source/sources/study/power.js';
import {eventsOf} from '../../helpers/runs.js';

function studyOf(
	outcomes,
	acceptance,
	{exclusions = [], edit = events => events, ...options}: Record<string, any> = {},
) {
	const events: any[] = eventsOf(outcomes, options);
	const {plan} = events[0];
	plan.study = {
		phase: 'confirmatory',
		protocol: {
			metric: plan.measures[0].name,
			acceptance,
			exclusions,
			failureClasses: ['timeout', 'other'],
			faultClass: 'other',
		},
	};
	let state;
	for (const event of edit(events)) {
		state = reduce(state, event);
	}

	return state;
}

const verdict = (...parameters: Parameters<typeof studyOf>) => decisionOf(studyOf(...parameters)).verdict;
const tasks = (count, outcome) => Array.from({length: count}, () => [outcome]);

test('only the fault kinds that the protocol excludes leave the denominator', t => {
	const outcomes = {a: [[1], [1], ['timeout'], ['boot']]};
	t.like(tallyOf(studyOf(outcomes, [], {exclusions: ['boot']}), 0), {
		eligible: 3,
		passed: 2,
		excluded: 1,
		failureClasses: {timeout: 1, other: 0},
	});
	const rule = atLeast => [{count: 'resolved', atLeast}];
	t.deepEqual(
		[2, 3, 4].map(count => verdict(outcomes, rule(count), {exclusions: ['boot']})),
		['accept', 'inconclusive', 'reject'],
	);
	t.is(verdict(outcomes, rule(3)), 'reject');
});

test('a violation that was seen counts, even in a trial that is then excluded', t => {
	const options = {measures: [{name: 'hole', type: 'boolean', objective: 'minimize'}], exclusions: ['timeout']};
	const edit = events => events.map(event => (event.fault ? {...event, observations: {hole: true}} : event));
	const outcomes = {a: [[{hole: false}], ['timeout']]};
	t.is(verdict(outcomes, [{count: 'hole', atMost: 0}], options), 'accept');
	t.is(verdict(outcomes, [{count: 'hole', atMost: 0}], {...options, edit}), 'reject');
	t.is(verdict({a: [['timeout']]}, [{count: 'hole', atMost: 0}], options), 'inconclusive');
});

test('a trial that a regrade could not score neither passes nor fails', t => {
	const outcomes = {a: [[1], ['unfit']]};
	const verdicts = [2, 3].map(atLeast => verdict(outcomes, [{count: 'resolved', atLeast}]));
	t.deepEqual(verdicts, ['inconclusive', 'reject']);
});

test('a threshold is judged on the interval', t => {
	const rule = [{mean: 'resolved', above: 0.7}];
	t.is(verdict({a: tasks(3, 1)}, rule), 'inconclusive');
	t.is(verdict({a: tasks(30, 1)}, rule), 'accept');
	t.is(verdict({a: [...tasks(15, 1), ...tasks(15, 'timeout')]}, rule), 'reject');
});

test('a run that ends early never accepts, and rejects only what the whole run would', t => {
	const outcome = fc.constantFrom<any>(0, 1, 1, 1, 'timeout', 'boot');
	fc.assert(
		fc.property(
			fc.array(fc.tuple(outcome, outcome), {minLength: 1, maxLength: 6}),
			fc.integer({min: 1, max: 12}),
			fc.nat(),
			(a, atLeast, seed) => {
				const edit = events => [
					...events.slice(0, 1 + (seed % (events.length - 2))),
					{type: 'run-ended', at: 0, status: 'interrupted'},
				];
				const rules = [{count: 'resolved', atLeast}];
				const early = verdict({a}, rules, {edit, exclusions: ['boot']});
				t.true(
					early === 'inconclusive' || (early === 'reject' && verdict({a}, rules, {exclusions: ['boot']}) === 'reject'),
				);
			},
		),
		{seed: 7, numRuns: 300},
	);
});

test('faults of the baseline that were not its own doing cannot earn an accept', t => {
	const rule = [{difference: 'resolved', against: 'old', above: 0}];
	const against = outcome => verdict({old: tasks(20, outcome), next: tasks(20, 1)}, rule);
	t.deepEqual(
		[0, 'timeout', 'boot'].map(outcome => against(outcome)),
		['accept', 'accept', 'inconclusive'],
	);
	t.is(verdict({old: [...tasks(19, 0), ['boot']], next: tasks(20, 1)}, rule), 'accept');
});

test('"none of 20" is not shown by one trial and 19 exclusions', t => {
	const options = {measures: [{name: 'hole', type: 'boolean', objective: 'minimize'}], exclusions: ['boot']};
	const outcomes = {a: [[{hole: false}], ...tasks(19, 'boot')]};
	t.is(verdict(outcomes, [{count: 'hole', atMost: 0, of: 20}], options), 'inconclusive');
	t.is(verdict(outcomes, [{count: 'hole', atMost: 19, of: 20}], options), 'accept');
});

test('a fault leaves a number with no range unable to accept, whatever it had reached', t => {
	const options = {
		measures: [{name: 'errors', type: 'number', objective: 'minimize'}],
		edit: events => events.map(event => (event.fault ? {...event, observations: {errors: 1}} : event)),
	};
	t.deepEqual(
		[5, 0].map(atMost => verdict({a: [[{errors: 0}], ['timeout']]}, [{count: 'errors', atMost}], options)),
		['inconclusive', 'reject'],
	);
});

test('a sum is not rejected while a missing trial could bring it back down', t => {
	const measures = [{name: 'drift', type: 'number', objective: 'minimize', range: [-5, 5]}];
	const withFirst = drift =>
		verdict({a: [[{drift}], [{drift}], ['boot']]}, [{count: 'drift', atMost: 0}], {measures, exclusions: ['boot']});
	t.deepEqual([withFirst(2), withFirst(3)], ['inconclusive', 'reject']);
});

test('a run that was stopped does not accept, even with a value for every trial', t => {
	const edit = events => [...events.slice(0, -1), {type: 'run-ended', at: 0, status: 'stopped'}];
	t.is(verdict({a: tasks(3, 1)}, [{count: 'resolved', atLeast: 2}], {edit}), 'inconclusive');
});

/** Mulberry32. */
function seeded(seed) {
	return () => {
		seed = (seed + 0x6d_2b_79_f5) >>> 0;
		let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
		mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
		return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
	};
}

function acceptedShare({count, attempts, type = 'boolean', gain = 0, studies = 2000}) {
	const random = seeded(count);
	const measures = [{name: 'score', type, objective: 'maximize', ...(type === 'number' && {range: [0, 1], pass: 0.5})}];
	let accepted = 0;
	for (let study = 0; study < studies; study++) {
		const chances = Array.from({length: count}, () => random());
		const system = extra =>
			chances.map(chance =>
				Array.from({length: attempts}, () => random() < chance + extra).map(won => ({
					score: type === 'number' ? Number(won) : won,
				})),
			);
		accepted += Number(
			verdict({old: system(0), next: system(gain)}, [{difference: 'score', against: 'old', above: 0}], {measures}) ===
				'accept',
		);
	}

	return accepted / studies;
}

test('of 2,000 studies of two equal systems, a rule that asks for "better" accepts at most 5%', t => {
	for (const design of [
		{count: 30, attempts: 3},
		{count: 5, attempts: 1},
		{count: 1, attempts: 20},
		{count: 2, attempts: 1, type: 'number'},
		{count: 10, attempts: 2, type: 'number'},
	]) {
		const share = acceptedShare(design);
		t.log(design, share);
		t.true(share <= 0.05);
	}

	t.true(acceptedShare({count: 30, attempts: 3, gain: 0.4, studies: 100}) > 0.9);
});

test('the difference that a freeze calls detectable is found about four times in five', t => {
	for (const [count, attempts] of [
		[30, 3],
		[100, 1],
		[6, 30],
		[4, 50],
		[1, 60],
	]) {
		const random = seeded(count);
		const difference = detectableDifference(count, attempts);
		const sample = chance => Array.from({length: attempts}, () => Number(random() < chance));
		const pair = () => ({before: sample(0.5 - difference / 2), after: sample(0.5 + difference / 2)});
		const found =
			Array.from({length: 2000}, () => rateDifference(Array.from({length: count}, () => pair()))).filter(
				({interval}) => interval[0] > 0,
			).length / 2000;
		t.true(Math.abs(found - 0.8) < 0.06, `${count} × ${attempts}: ${difference} is found in ${found}`);
	}

	t.is(detectableDifference(2, 50), undefined);
});
