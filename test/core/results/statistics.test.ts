import test from 'ava';
import fc from 'fast-check';
import {summarizeCell} from '../../../source/core/results/cell-summary.js';
import {seeded} from '../../helpers/any-run.js';
import {resolved, stateOf, times} from '../../helpers/runs.js';
import {near, statisticsVectors, withVectors} from '../../helpers/vectors.js';

const rateOf = tasks => summarizeCell(stateOf({a: tasks}), 0).measures.resolved;
const numberOf = (tasks, measure = {}) =>
	summarizeCell(
		stateOf(
			{a: tasks.map(values => values.map(size => (size === null ? null : {size})))},
			{measures: [{name: 'size', type: 'number', objective: 'maximize', ...measure}]},
		),
		0,
	).measures.size;

withVectors('every reference rate matches to 1e-6', t => {
	for (const {a, ofA} of statisticsVectors()) {
		near(t, rateOf(a), ofA);
	}
});

test('a rate weighs tasks alike, and carries its interval, bounds, pass@k and pass^k', t => {
	near(
		t,
		rateOf([
			[0, 0, null],
			[1, 1, 1],
			[1, 0, 1],
		]),
		{
			n: 8,
			missing: 1,
			mean: 5 / 9,
			interval: [0.160_439_574, 0.891_181_485],
			bounds: [5 / 9, 2 / 3],
			k: 2,
			passAtK: 2 / 3,
			passHatK: 4 / 9,
		},
	);
});

test('1 pass and 19 boot faults is 1 scored, with bounds from 5%', t => {
	near(t, rateOf([[1, ...times(19, 'boot')]]), {n: 1, missing: 19, mean: 1, bounds: [0.05, 1]});
});

test('a measure that is never observed is missing, not 0', t => {
	const {measures} = summarizeCell(stateOf({a: [[1, 1]]}, {measures: [resolved, {...resolved, name: 'tidy'}]}), 0);
	t.like(measures.tidy, {n: 0, missing: 2, mean: null, interval: null, bounds: [0, 1]});
});

test("a number has Student's t over task means, or over the trials of a lone task", t => {
	// The 97.5th percentile of t is 4.302653 at 2 degrees of freedom, and 3.182446 at 3.
	near(
		t,
		numberOf([
			[1, 3],
			[4, 4],
			[5, 7],
		]),
		{
			mean: 4,
			interval: [4 - (4.302_652_73 * 2) / Math.sqrt(3), 4 + (4.302_652_73 * 2) / Math.sqrt(3)],
			median: 4,
			p95: 6.5,
			min: 1,
			max: 7,
		},
	);
	near(t, numberOf([[1, 2, 3, 4]]), {
		interval: [2.5 - 3.182_446_305 * Math.sqrt(5 / 12), 2.5 + 3.182_446_305 * Math.sqrt(5 / 12)],
	});
	t.is(numberOf([[3]]).interval, null);
});

test('a number has bounds only where it declares a range', t => {
	t.is(numberOf([[4, null]]).bounds, null);
	t.deepEqual(numberOf([[4, null]], {range: [0, 10]}).bounds, [2, 7]);
});

test('a label has counts and shares', t => {
	const measures = [{name: 'tone', type: 'label', objective: 'maximize', labels: ['calm', 'rude', 'odd']}];
	t.like(
		summarizeCell(stateOf({a: [[{tone: 'calm'}, {tone: 'calm'}, {tone: 'calm'}, {tone: 'rude'}, null]]}, {measures}), 0)
			.measures.tone,
		{n: 4, missing: 1, counts: {calm: 3, rude: 1, odd: 0}, shares: {calm: 0.75, rude: 0.25, odd: 0}},
	);
});

test('hiding trials never lifts the lower bound above the true rate', t => {
	fc.assert(
		fc.property(
			fc.array(fc.array(fc.tuple(fc.constantFrom(0, 1), fc.boolean()), {minLength: 3, maxLength: 3}), {
				minLength: 1,
				maxLength: 8,
			}),
			tasks => {
				const truth = rateOf(tasks.map(trials => trials.map(([value]) => value)));
				const [low, high] = rateOf(
					tasks.map(trials => trials.map(([value, isHidden]) => (isHidden ? null : value))),
				).bounds;
				t.true(low <= truth.mean + 1e-12 && truth.mean <= high + 1e-12);
				t.true(truth.interval[0] <= truth.mean && truth.mean <= truth.interval[1]);
				t.true(truth.passHatK <= truth.mean + 1e-12 && truth.mean <= truth.passAtK + 1e-12);
			},
		),
		seeded,
	);
});
