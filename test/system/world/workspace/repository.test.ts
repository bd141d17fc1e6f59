import {execFileSync} from 'node:child_process';
import path from 'node:path';
import test from 'ava';
import {configFile, makeBench, outcomes, temporaryFolder} from '../../../helpers/bench.js';
import {containerBench, images} from '../../../helpers/docker.js';

// The files are dated in the past, since git reads any file that is as new as its index.
const history = `git init -q repo; cd repo; ln -s a link
	save() { touch -h -t 202001010000 *; git add .; git -c user.name=a -c user.email=a@b commit -qm $1; git tag $1; }
	echo one > a; save one; echo answer > a; save two`;

/** Makes a folder with a repository in it. `more` runs in that repository. */
function withRepository(t, more = '') {
	const folder = temporaryFolder(t);
	execFileSync('sh', ['-ec', `${history}\n${more}`], {cwd: folder, stdio: 'pipe'});
	return folder;
}

/** A task that passes if the command does. */
const passing = (title, workspace, command) => `it('${title}', {workspace: ${workspace}}, async ({workspace}) => {
	observe('ok', (await workspace.exec(${JSON.stringify(command)})).exitCode === 0);
});`;

test('an opened folder shows no later commit, through the source, its main work tree or the cache', async t => {
	const folder = withRepository(t, 'git worktree add -q ../linked two; echo open > ../open');
	const sees = `test "$(cat a) $(cd ${folder}; find . -type f)" = "one ./open"`;
	const bench = containerBench(t, {
		config: `{sandbox: {read: ['${folder}']}, workspace: {source: '${folder}/linked'}}`,
		tests: [
			passing('host', "{ref: 'one'}", sees),
			passing('container', `{ref: 'one', image: '${images.busybox}'}`, sees),
			passing('later', "{ref: 'two'}", 'grep answer a'),
		].join('\n'),
		env: {TRIALGRID_CACHE: path.join(folder, 'cache')},
	});
	t.deepEqual(outcomes(await bench.run()), {host: {ok: true}, container: {ok: true}, later: {ok: true}});
});

test('git takes no file for edited, in a copy or an overlay, and a name that no copy can have is a fault', async t => {
	const folder = withRepository(t, String.raw`echo > "$(printf 'caf\351')"; save latin; git checkout -q two`);
	const isClean = 'git diff-index --quiet HEAD && echo edited > a && ! git diff --quiet';
	const bench = makeBench(t, {
		config: `{workspace: {source: '${folder}/repo'}}`,
		tests: [
			passing('whole', '{}', isClean),
			passing('ref', "{ref: 'one'}", isClean),
			passing('prepared', "{ref: 'one', prepare: 'echo > b'}", isClean),
			passing('mended', "{ref: 'latin', prepare: 'rm caf*'}", 'true'),
			passing('misnamed', "{ref: 'latin'}", 'true'),
		].join('\n'),
		env: {TRIALGRID_CACHE: temporaryFolder(t)},
	});
	for (const overlay of ['never', 'always']) {
		bench.env.TRIALGRID_OVERLAY = overlay;
		const {trials} = await bench.run();
		t.deepEqual(
			trials.map(({observations}) => observations.ok),
			[true, true, true, true, undefined],
		);
		t.regex(trials[4].fault.message, /the name of caf\uFFFD is not UTF-8/);
	}
});

test('a workspace is prepared again when an opened script changes, and is the same if nothing has', async t => {
	const folder = withRepository(t);
	const bench = makeBench(t, {
		tests: passing('task', '{}', 'grep new made'),
		files: {'scripts/prepare': 'echo old > made'},
		env: {TRIALGRID_CACHE: temporaryFolder(t)},
	});
	const workspace = `{source: '${folder}/repo', ref: 'one', prepare: 'sh ${bench.root}/scripts/prepare'}`;
	bench.write({'bench.config.ts': configFile(`{sandbox: {read: ['./scripts']}, workspace: ${workspace}}`)});
	t.deepEqual(outcomes(await bench.run()), {task: {ok: false}});
	await bench.cli('clean');
	await bench.run();
	t.like(await bench.cli('checkout', 'c1t1a1', '--run', bench.runs()[0]), {exitCode: 0, stderr: ''});

	bench.write({'scripts/prepare': 'echo new > made'});
	t.deepEqual(outcomes(await bench.run()), {task: {ok: true}});
});

test("a partial clone, and a branch that is only the remote's, are refused with their remedies", async t => {
	const folder = withRepository(
		t,
		'git branch work; git config uploadpack.allowFilter true; git clone -q --filter=blob:none "file://$PWD" ../partial',
	);
	const bench = makeBench(t, {env: {TRIALGRID_CACHE: temporaryFolder(t)}});
	const refusalOf = async ref => {
		bench.write({
			'bench.config.ts': configFile(`{agent: 'true', workspace: {source: '${folder}/partial', ref: '${ref}'}}`),
		});
		return (await bench.cli('run')).stderr;
	};

	t.regex(await refusalOf('work'), /has no commit "work"\. For the remote's branch, write "origin\/work"\.$/);
	t.regex(await refusalOf('origin/work'), /it is a partial clone.* Clone it without --filter\.$/);
});
