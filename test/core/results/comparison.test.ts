import test from 'ava';
import fc from 'fast-check';
import {compareCells} from '../../../source/core/results/comparison.js';
import {seeded} from '../../helpers/any-run.js';
import {resolved, stateOf, times} from '../../helpers/runs.js';
import {near, statisticsVectors, withVectors} from '../../helpers/vectors.js';

function compared(a, b, options = {}) {
	const state = stateOf({a, b}, options);
	return compareCells({state, cell: 0}, {state, cell: 1});
}

const scoreOf = (a, b, options = {}) => compared(a, b, options).measures[0];
const sizes = tasks => tasks.map(values => values.map(size => (size === null ? null : {size})));
const numberOf = (a, b, measure = {}) =>
	scoreOf(sizes(a), sizes(b), {measures: [{name: 'size', type: 'number', objective: 'maximize', ...measure}]});

withVectors('every reference difference matches to 1e-6', t => {
	for (const {a, b, aMinusB} of statisticsVectors()) {
		near(t, scoreOf(b, a).difference, aMinusB);
	}
});

test('a difference of rates is paired by task, with two imaginary tasks', t => {
	near(t, scoreOf([[0], [1], [1]], [[0], [0], [1]]).difference, {
		mean: -1 / 3,
		interval: [-0.898_197_16, 0.398_197_16],
	});
});

test('8 tasks, 2 passes in each cell and 2 timeouts in one: no winner', t => {
	t.like(scoreOf([[1], [1], ...times(6, [0])], [[1], [1], ...times(4, [0]), [null], [null]]), {
		verdict: 'no clear difference',
		pairedTasks: 6,
		droppedTasks: 2,
	});
});

test('3/3 against 2/3: no clear difference', t => {
	t.like(scoreOf([[1, 1, 1]], [[1, 1, 0]]), {verdict: 'no clear difference', reason: 'the interval holds 0'});
	t.is(scoreOf([[1], [1], [1]], [[1], [1], [0]]).verdict, 'no clear difference');
});

const [fifty, fiftyEight] = [50, 58].map(passes => [...times(passes, [1]), ...times(100 - passes, [0])]);

test('100 tasks, 50 pass in both and 8 only in B: B is better, and those 8 flipped', t => {
	const {measures, flipped} = compared(fifty, fiftyEight);
	t.is(measures[0].verdict, 'better');
	t.deepEqual(
		flipped.map(({task}) => task),
		Array.from({length: 8}, (_, index) => `task ${51 + index}`),
	);
	t.is(scoreOf(fifty, fiftyEight, {measures: [{...resolved, objective: 'minimize'}]}).verdict, 'worse');
});

test('no winner is named where the unscored trials could reverse it', t => {
	t.like(scoreOf([...fifty.slice(0, 90), ...times(10, [null])], fiftyEight), {
		verdict: 'no clear difference',
		reason: 'the unscored trials could reverse it',
	});
});

test("numbers take a paired t, or Welch's with one task", t => {
	// Differences 1, 2, 3; t is 4.302653 at 2 degrees of freedom.
	near(t, numberOf([[1], [5], [9]], [[2], [7], [12]]).difference, {
		mean: 2,
		interval: [2 - 4.302_652_73 / Math.sqrt(3), 2 + 4.302_652_73 / Math.sqrt(3)],
	});
	// Equal variances and sizes give 4 degrees of freedom, where t is 2.776445.
	const margin = 2.776_445_105 * Math.sqrt(2 / 3);
	near(t, numberOf([[1, 2, 3]], [[11, 12, 13]]).difference, {mean: 10, interval: [10 - margin, 10 + margin]});
	t.like(numberOf([[1]], [[9]]), {verdict: 'no clear difference', reason: 'too few values for an interval'});
});

test('a number with no range and an unscored trial has no winner', t => {
	t.is(numberOf([[1, 2, 3]], [[11, 12, 13]]).verdict, 'better');
	t.is(numberOf([[1, 2, 3, 2]], [[11, 12, 13, null]]).verdict, 'no clear difference');
});

test('runs are matched by task whatever the order, and different tasks are refused with what differs', t => {
	const side = (outcomes, options) => ({state: stateOf({a: outcomes}, options), cell: 0});
	t.deepEqual(compareCells(side([[1], [0]], {tasks: ['x', 'y']}), side([[0], [1]], {tasks: ['y', 'x']})).flipped, []);
	t.throws(
		() => compareCells(side([[1], [0]], {tasks: ['x', 'y']}), side([[1], [0]], {tasks: ['x', 'z'], taskHash: '!'})),
		{message: /cannot be compared:\n {2}task "y" is gone\n {2}task "x" changed\n {2}task "z" is new$/},
	);
});

test('swapping the sides mirrors the difference and the verdict', t => {
	const outcomes = fc.array(fc.constantFrom(0, 1, 1, null), {minLength: 2, maxLength: 2});
	fc.assert(
		fc.property(
			fc.array(fc.tuple(outcomes, outcomes), {minLength: 1, maxLength: 25, size: 'max'}),
			fc.boolean(),
			(tasks, isLopsided) => {
				const [a, b] = [tasks.map(([first]) => (isLopsided ? [0, 0] : first)), tasks.map(([, second]) => second)];
				const [forward, backward] = [scoreOf(a, b), scoreOf(b, a)];
				t.is(backward.verdict, {better: 'worse', worse: 'better'}[forward.verdict] ?? 'no clear difference');
				if (forward.difference) {
					near(t, backward.difference, {
						mean: -forward.difference.mean,
						interval: forward.difference.interval.map(end => -end).toReversed(),
					});
				}
			},
		),
		seeded,
	);
});
