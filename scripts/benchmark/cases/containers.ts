// It needs the tests' own daemon: export TRIALGRID_TEST_DOCKER=$(.ci/docker start)
import assert from 'node:assert/strict';
import path from 'node:path';
import {containerBench, docker, images} from '../../../test/helpers/docker.js';
import {graderOf, harborBench} from '../../../test/helpers/harbor.js';
import {medianTimes, ratio, type Benchmark, type Scope} from '../measure.js';

/** `plain` is what one would do by hand in a started container, and `measure` is what a trial that passes observes. */
type Shape = {
	name: string;
	bench: ReturnType<typeof containerBench>;
	measure: string;
	plain: (id: string) => void;
	limit?: number;
};

const trials = 10;
const act = 'echo done > made';
const check = 'grep -q done made';

const exec = (id: string, command: string): string => docker('exec', id, 'bash', '-c', command);

function benchShape(scope: Scope, name: string, commands: string[], grade: string): Shape {
	const bench = containerBench(scope, {
		config: `{agent: '${act}', concurrency: 1, workspace: {image: '${images.debian}'}}`,
		tests: `it('task', async ({agent, workspace}) => { await agent.request('go'); observe('ok', ${grade}); });`,
	});
	return {
		name,
		bench,
		measure: 'ok',
		plain(id) {
			for (const command of commands) {
				exec(id, command);
			}
		},
	};
}

/** The peer runs the script once. To prove the pass, trialgrid runs it again in a third container. */
function scriptShape(scope: Scope): Shape {
	const grade = "await workspace.tests.pass({command: 'sh test.sh'})";
	const shape = benchShape(scope, 'The same with a test script to prove', [act, check], grade);
	shape.bench.write({'workspace/test.sh': `${check}\n`});
	return {...shape, limit: 2};
}

/** The peer copies the tests in after the agent, and reads the reward in the grader's own command. It keeps no diff. */
function harborShape(scope: Scope): Shape {
	const bench = harborBench(
		scope,
		{task: {environment: 'allow_internet = false', grader: graderOf(check)}},
		{config: `{harbor: './tasks', agent: '${act}', concurrency: 1}`, schema: '{}'},
	);
	return {
		name: 'A Harbor trial',
		bench,
		measure: 'reward',
		plain(id) {
			exec(id, act);
			docker('cp', path.join(bench.root, 'tasks/task/tests'), `${id}:/tests`);
			assert.equal(exec(id, 'mkdir -p /logs/verifier; bash /tests/test.sh; cat /logs/verifier/reward.txt'), '1');
		},
	};
}

function plainTrial({plain}: Shape): void {
	const id = docker('run', '--detach', '--pull=never', '--network=none', images.debian, 'sleep', 'infinity');
	try {
		plain(id);
	} finally {
		docker('rm', '--force', id);
	}
}

const benchmark: Benchmark = async function* (scope, {repeats}) {
	const shapes = [
		benchShape(scope, 'A container trial', [act], "await workspace.exists('made')"),
		benchShape(scope, 'The same with tests', [act, check], `await workspace.tests.pass({command: '${check}'})`),
		scriptShape(scope),
		harborShape(scope),
	];
	for (const shape of shapes) {
		const run = (count: number) => async () => {
			const result = await shape.bench.run('--trials', String(count));
			assert.equal(result.trials.filter(({observations}) => observations[shape.measure]).length, count);
		};

		// The first run may have to make the kit.
		await run(1)();
		const [one, many, plain] = await medianTimes(repeats, [
			run(1),
			run(1 + trials),
			async () => {
				for (let trial = 0; trial < trials; trial++) {
					plainTrial(shape);
				}
			},
		]);
		yield ratio(`${shape.name}, to plain Docker commands`, [(many - one) / trials, plain / trials], shape.limit ?? 1.5);
	}
};

export default benchmark;
