import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {parse} from 'csv-parse/sync';
import {resultCsv} from '../../../source/ui/reports/formats/csv.js';
import {resultJunit} from '../../../source/ui/reports/formats/junit.js';
import {resultMarkdown} from '../../../source/ui/reports/formats/markdown.js';
import {cli, temporaryFolder} from '../../helpers/bench.js';
import {conditions, eventsOf, replayed, storeRun} from '../../helpers/runs.js';

/** Two cells on two Harbor tasks. The first is a preset that names no model. */
function harborEvents({refused = [] as string[], overrides = {}, outcome = 1 as any} = {}) {
	const events = eventsOf({opus: [[1], [outcome]], other: [[1], [0]]});
	const [start] = events;
	start.plan.harbor = {refused: refused.map(id => ({id, reason: 'It needs a GPU.'}))};
	Object.assign(start.plan.cells[0], {id: 'claude', agent: {type: 'preset', preset: 'claude'}});
	start.conditions = {...conditions, overrides, versions: {...conditions.versions, claude: '2.1.0 on opus'}};
	return events;
}

const markdownOf = options => resultMarkdown(replayed(harborEvents(options)));

test('refused tasks are counted wherever a score is given', async t => {
	const events = harborEvents({refused: ['x', 'y', 'z']});
	const state = replayed(events);
	t.regex(resultMarkdown(state), /4 of 4 trials scored; 3 tasks refused\./);
	t.regex(resultJunit(state), /2 of 2 scored; 3 tasks refused;/);
	t.like(parse(resultCsv(state), {columns: true}), [{refused_tasks: '3'}]);

	const cwd = temporaryFolder(t);
	storeRun(cwd, events);
	const print = async (...words: string[]) => (await cli(words, {cwd})).stdout;
	t.regex(await print('history'), / claude .* 100% .* 3 tasks refused\n/);
	// This one reads the cache that the first wrote.
	t.like(JSON.parse(await print('history', '--json')).runs, [{refusedTasks: 3}]);
	t.regex(await print('compare', 'claude', 'other'), /A {2}claude .*\(3 tasks refused\)\n/);
	t.notRegex(markdownOf({}), /tasks refused/);
});

test("a run of chosen tasks says that it is not the set's score", t => {
	t.regex(markdownOf({overrides: {limit: 2}}), /Only chosen tasks ran/);
	t.notRegex(markdownOf({overrides: {trials: 1}}), /Only chosen tasks ran/);
});

test('a preset that was given no model has the one that it called in the report, and not in its version', async t => {
	t.deepEqual(markdownOf({}).match(/.*given no model.*/g), ['claude was given no model, and called opus.']);

	const cwd = temporaryFolder(t);
	storeRun(cwd, harborEvents());
	await cli(['result', '--format', 'atif', '--output', 'out'], {cwd});
	const {agent} = JSON.parse(fs.readFileSync(path.join(cwd, 'out/c1t1a1.atif.json'), 'utf8'));
	t.is(agent.version, '2.1.0');
});

test('a long fault keeps its end, where a build says why it failed', t => {
	const events = harborEvents({outcome: 'boot'});
	events.find(({fault}) => fault).fault.message = `Building failed:\n${'Step\n'.repeat(300)}E: No such package`;
	t.regex(resultMarkdown(replayed(events)), /boot: Building failed: .* left out .*E: No such package/);
});
