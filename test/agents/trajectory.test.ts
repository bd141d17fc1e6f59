import fs from 'node:fs';
import test from 'ava';
import {sandboxFlags} from '../helpers/agents.js';
import {atifProblems} from '../helpers/atif.js';
import {makeBench, outcomes} from '../helpers/bench.js';
import {startProvider} from '../helpers/provider.js';

test('a long trajectory is read whole, and one that is too long for its judge is a fault', async t => {
	const provider = await startProvider(t, () => ({status: 400, error: 'This exceeds the context window.'}));
	const bench = makeBench(t, {
		config: "{model: Mock(['One.', 'Two.'])}",
		tests: `it('in pages', async ({agent}) => {
				const before = await agent.trajectory();
				await agent.request('a'.repeat(16_383));
				for (let count = 0; count < 70; count++) console.log('"'.repeat(15_000));
				void agent.request('c'.repeat(16_383) + '\\n'.repeat(16_000));
				const {steps, isComplete} = await agent.trajectory();
				observe('ok', before.steps.length === 0 && isComplete && steps.slice(1).map(({text}) => text.length).join() === '16383,4,32383,4');
			});
			it('too long', async ({agent}) => {
				await agent.request('go');
				observe('ok', await judge(OpenAI({model: 'm', baseUrl: '${provider.baseUrl}'})).passes('Well?', agent.trajectory()));
			});
			it('no trajectory', async ({agent}) => observe('ok', await judge(Mock(['Yes'])).passes('Well?', await agent.request('go'))));
			it('a score', async ({agent}) => {
				await agent.request('go');
				const grader = judge(Mock(({prompt}) => (prompt.includes('"text":"One."') ? '1' : '0')));
				observe('ok', (await grader.score('Well?', await agent.trajectory())) === 1);
			});`,
	});
	const result = await bench.run();
	t.true(fs.statSync(bench.runFile('transcripts/c1t1a1-try-1.jsonl')).size > 1.2 * 1024 * 1024);
	t.deepEqual(outcomes(result), {
		'in pages': {ok: true},
		'too long': 'protocol/harness',
		'no trajectory': 'process/harness',
		'a score': {ok: true},
	});
	t.regex(result.trials[1].fault.message, /the trajectory is too long for its context/);
});

test("a dataset's evaluator reads the trajectory", async t => {
	const bench = makeBench(t, {
		config: `{model: Mock(['Lima']), dataset: {file: 'rows.txt',
			loader: () => [{id: 'a', question: 'Peru?', messages: [{role: 'user', text: 'Chile?'}, {role: 'assistant', text: 'Santiago'}]}],
			evaluator: {
				measures: [{name: 'steps', type: 'number'}],
				evaluate: async (scenario, response, {trajectory}) => ({steps: (await trajectory()).steps.length}),
			},
		}}`,
		schema: '{steps: number}',
		files: {'rows.txt': 'a'},
	});
	fs.rmSync(`${bench.root}/tests`, {recursive: true});
	t.deepEqual(outcomes(await bench.run()), {a: {steps: 5}});
	const document = JSON.parse((await bench.cli('result', '--trial', 'c1t1a1', '--format', 'atif')).stdout);
	t.deepEqual(atifProblems(document), []);
	t.like(document.steps[2], {source: 'agent', message: 'Santiago', llm_call_count: 0, is_copied_context: true});
});

test('a text counts as clipped if it was shortened, and not if an agent only says so', async t => {
	const bench = makeBench(t, {
		above: String.raw` const mark = 'a\n[… 9 characters left out …]\nb';
			const say = tool({name: 'say', description: 'Says.', execute: ({isLong}) => (isLong ? 'a'.repeat(32_001) : mark)});
			async function own({workspace}) {
				await workspace.exec('echo "' + mark + '"');
				await workspace.exec('seq 9000; false');
				await workspace.exec('true ' + 'a'.repeat(2000));
				return mark;
			}`,
		config: `{
			model: Mock([callTool('say', {}), callTool('say', {isLong: true})]),
			matrix: {agent: [Agent({tools: [say]}), own, 'echo "' + mark + '"', 'seq 9000', 'seq 9000 >&2']},
		}`,
		files: {'workspace/notes': ''},
		tests: `it('task', async ({agent}) => {
				await agent.request('go');
				const {steps} = await agent.trajectory();
				const parts = steps.flatMap(({type, isClipped, toolCalls = []}) => [
					...(isClipped ? [type] : []),
					...toolCalls.map(({result}) => (result.isClipped ? 'part' : 'whole') + (result.failed ? '-failed' : '')),
				]);
				observe('ok', true);
				console.log('parts:', ...parts);
			});`,
	});
	const {trials} = await bench.run(...sandboxFlags);
	t.deepEqual(
		trials.map(({id, fault}) => fault?.message ?? bench.transcript(id).at(-1).text),
		['parts: whole part', 'parts: whole part-failed agent whole', 'parts:', 'parts: output', 'parts: output'],
	);
});
