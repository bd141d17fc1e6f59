import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import test from 'ava';
import {chooseSandbox} from '../../../../../source/world/sandbox/choose.js';
import {findEngine} from '../../../../../source/world/sandbox/container/engine.js';
import {Images} from '../../../../../source/world/sandbox/container/images.js';
import {findChanges} from '../../../../../source/world/workspace/changes.js';
import {Sandboxes} from '../../../../../source/world/workspace/sandboxes.js';
import {temporaryFolder, writeFiles} from '../../../../helpers/bench.js';
import {docker, dockerEnvironment, images} from '../../../../helpers/docker.js';
import {countProcesses, uniqueSleep, until} from '../../../../helpers/wait.js';

const shown = {outputBytes: 4000, merge: true};

async function startWorld(t, dockerfile, options = {}) {
	const [root, scratch] = [temporaryFolder(t), temporaryFolder(t)];
	writeFiles(root, {Dockerfile: dockerfile});
	const environment = {PATH: process.env.PATH, ...dockerEnvironment()};
	const store = new Images(await findEngine(environment, scratch), () => undefined);
	const image = await store.find({dockerfile: path.join(root, 'Dockerfile')});
	const {setup} = await chooseSandbox({
		requested: 'auto',
		isRequired: true,
		staysOnHost: false,
		policy: {network: false, ports: [], read: [], env: []},
		secrecy: {root, sealed: [], scratch},
		environment,
		tasks: [{id: 'task', image, limits: {}, isImageWorld: true}],
		programs: [],
	});
	const sandboxes = new Sandboxes(setup, scratch, {network: false, ...options});
	t.teardown(async () => sandboxes.close());
	return {sandboxes, box: await sandboxes.imageWorld(), scratch};
}

test("the image's user, groups, folder, variables and ENTRYPOINT hold, unless the task has its own", async t => {
	const {sandboxes, box} = await startWorld(
		t,
		`FROM ${images.debian}
		RUN useradd -m -G staff ada && useradd -m bob && printf '#!/bin/sh\\nid -un > /tmp/entered\\nexec "$@"' > /enter && chmod +x /enter
		ENV FROM_IMAGE=image BOTH=image NODE_OPTIONS=--no-such-flag
		WORKDIR /srv
		USER bob
		ENTRYPOINT ["/enter"]`,
		{user: 'ada', workdir: 'new', env: {BOTH: 'task'}},
	);
	void box.runEntrypoint();
	const report = 'echo $(id -Gn) $HOME $PWD $FROM_IMAGE $BOTH $NODE_OPTIONS $(command -v node)';
	const agent = await sandboxes.open('agent', '/', []);
	t.is(
		(await agent.exec(report, shown)).stdout,
		'ada staff /home/ada /srv/new image task --no-such-flag /.trialgrid/bin/node\n',
	);
	t.is((await box.exec(report, shown)).stdout, 'bob /home/bob /srv/new image task --no-such-flag\n');
	t.is((await box.exec('id -u; ls /sys/class/net', {...shown, user: 'root'})).stdout, '0\nlo\n');
	t.is(await until(async () => box.read('/tmp/entered').catch(() => '')), 'bob\n');
	await t.throwsAsync(agent.read('/etc/shadow'), {message: /EACCES/});
	await t.throwsAsync(agent.write('/etc/new', ''), {message: /EACCES/});
	await t.throwsAsync(box.exec('true', {...shown, user: 'eve'}), {message: 'The image has no user "eve".'});
});

for (const [name, image] of Object.entries(images)) {
	test(`${name}: a stopped agent does nothing more, and a service that it started lives on`, async t => {
		const {sandboxes, box} = await startWorld(t, `FROM ${image}`);
		const [own, detached] = [uniqueSleep(), uniqueSleep()];
		const agent = await sandboxes.open('agent', '/', []);
		const service = 'while :; do echo tick; echo x >> /ticks; sleep 0.02; done';
		const running = agent.exec(`(sh -c '${service}' &); setsid ${detached} & ${own}; echo late > /late`, shown);
		await until(() => countProcesses(own) + countProcesses(detached) === 2);
		await box.stopAgent();
		t.is((await running).exitCode, 137);
		await until(() => countProcesses(own) + countProcesses(detached) === 0);
		const ticks = (await box.read('/ticks')).length;
		await until(async () => (await box.read('/ticks')).length > ticks + 10);
		t.is((await agent.exec('echo late > /late', shown)).exitCode, 137);
		await t.throwsAsync(agent.write('/late', ''));
		await t.throwsAsync(box.read('/late'), {message: /ENOENT/});
	});
}

test("files go in and out whole, and no link leads a copy to the host's own", async t => {
	const {box, scratch} = await startWorld(t, `FROM ${images.busybox}`);
	const large = Buffer.from(randomUUID().repeat(40_000));
	writeFiles(scratch, {'in/run.sh': '#!/bin/sh\necho ran', 'in/deep/large': large, 'in/a, "b"': ''});
	await box.exec('mkdir /elsewhere; ln -s /elsewhere /tests', shown);
	await box.copyIn(path.join(scratch, 'in'), '/tests', 'nobody');
	const {stdout} = await box.exec(
		'/tests/run.sh; stat -c %U /tests/deep/large; ls /elsewhere; ln -s /etc /tests/link',
		shown,
	);
	t.is(stdout, 'ran\nnobody\n');
	t.deepEqual(await box.copyOut('/tests', path.join(scratch, 'out')), ['/tests/link']);
	t.deepEqual(findChanges(path.join(scratch, 'in'), path.join(scratch, 'out')), []);
	t.deepEqual(await box.copyOut('/tests/deep', path.join(scratch, 'small'), 1000), ['/tests/deep/large']);
});

test("the agent's changes are saved with both their sides, and no one else's are", async t => {
	const {sandboxes, box, scratch} = await startWorld(
		t,
		`FROM ${images.busybox}\nWORKDIR /app\nRUN mkdir old && echo 1 > old/a && echo 1 > edited && echo 1 > touched && mkdir -p a/b/c again was-folder && for f in a/b/c/deep a/b/gone again/f was-folder/f was-file; do echo 1 > $f; done`,
	);
	await box.exec('echo 1 > /before-the-agent; sleep 0.05', shown);
	const agent = await sandboxes.open('agent', '/', []);
	const work =
		'rm -r old; echo 2 > edited; touch touched; echo 2 > /etc/new; mkdir /logs ~/.claude; touch /logs/x ~/.claude/x';
	await agent.exec(work, shown);
	await agent.exec('echo 2 > a/b/c/deep; mv a/b/gone a/moved; rm -r again was-*; mkdir again was-file', shown);
	await agent.exec('echo 2 > was-folder; echo 2 > was-file/f', shown);
	const [before, after] = [path.join(scratch, 'before'), path.join(scratch, 'after')];
	t.deepEqual(await box.saveChanges({before, after}, await box.changes(['/logs'])), []);
	const textOf = entry => entry && fs.readFileSync(entry.file, 'utf8');
	t.deepEqual(
		findChanges(before, after).map(change => [change.path, textOf(change.before), textOf(change.after)]),
		[
			['app/a/b/c/deep', '1\n', '2\n'],
			['app/a/b/gone', '1\n', undefined],
			['app/a/moved', undefined, '1\n'],
			['app/again/f', '1\n', undefined],
			['app/edited', '1\n', '2\n'],
			['app/old/a', '1\n', undefined],
			['app/was-file', '1\n', undefined],
			['app/was-file/f', undefined, '2\n'],
			['app/was-folder', undefined, '2\n'],
			['app/was-folder/f', '1\n', undefined],
			['etc/new', undefined, '2\n'],
		],
	);
	const name = fs.readdirSync(path.join(scratch, 'containers'));
	t.is(name.length, 1);
	await sandboxes.close();
	t.is(docker('ps', '--all', '--quiet', '--filter', `name=${name[0]}`), '');
});
