import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {projectRoot} from './bench.js';
import {dockerEnvironment, images} from './docker.js';
import {listProcesses, until} from './wait.js';

/** A daemon that only this test uses. It borrows the programs and an image of the one that the others share. */
export async function startDaemon(t, {diskMegabytes = 0} = {}) {
	const shared = dockerEnvironment().DOCKER_HOST;
	// A socket's path must be short.
	const home = fs.mkdtempSync(path.join(os.tmpdir(), 'tg-d-'));
	fs.symlinkSync(path.join(path.dirname(new URL(shared).pathname), 'programs'), path.join(home, 'programs'));
	const script = async (command: string) =>
		execa(path.join(projectRoot, '.ci/docker'), [command], {env: {TRIALGRID_TEST_DOCKER_HOME: home}});
	t.teardown(async () => {
		await script('stop');
		fs.rmSync(home, {recursive: true});
	});
	const data = path.join(home, 'data');
	if (diskMegabytes > 0) {
		// Stopping the daemon unmounts it.
		fs.mkdirSync(data);
		await execa('mount', ['-t', 'tmpfs', '-o', `size=${diskMegabytes}m`, 'small', data]);
	}

	await script('bare');
	const address = `unix://${home}/sock`;
	await execa('docker', ['--host', shared, 'save', images.busybox]).pipe('docker', ['--host', address, 'load']);
	return {
		address,
		data,
		async restart(signal: string) {
			const pid = Number(fs.readFileSync(path.join(home, 'pid'), 'utf8'));
			process.kill(pid, signal);
			await until(() => !listProcesses().some(other => other.pid === pid && other.command.includes(home)));
			await script('bare');
		},
	};
}
