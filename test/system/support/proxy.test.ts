import {once} from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import tls from 'node:tls';
import test from 'ava';
import {execa} from 'execa';
import {makeBench, temporaryFolder} from '../../helpers/bench.js';
import {startProvider} from '../../helpers/provider.js';

/** A proxy that takes every tunnel to the test provider, as the host model.invalid, which no one else can reach. */
async function startProxy(t, provider) {
	const folder = temporaryFolder(t);
	const [key, certificate] = ['key.pem', 'certificate.pem'].map(name => path.join(folder, name));
	const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=model.invalid'.split(' ');
	await execa('openssl', [
		...request,
		'-addext',
		'subjectAltName=DNS:model.invalid',
		'-keyout',
		key,
		'-out',
		certificate,
	]);
	const secureContext = tls.createSecureContext({key: fs.readFileSync(key), cert: fs.readFileSync(certificate)});
	const tunnels: string[] = [];
	const server = http.createServer().on('connect', ({url, headers}, socket) => {
		tunnels.push(`${url} ${headers['proxy-authorization']}`);
		socket.write('HTTP/1.1 200 OK\r\n\r\n');
		const inside = new tls.TLSSocket(socket, {isServer: true, secureContext});
		const onward = net.connect(provider.port, '127.0.0.1');
		inside.on('error', () => onward.destroy()).pipe(onward);
		onward.on('error', () => inside.destroy()).pipe(inside);
	});
	await once(server.listen(0, '127.0.0.1'), 'listening');
	t.teardown(() => server.close());
	return {tunnels, certificate, url: `http://me:secret@127.0.0.1:${(server.address() as any).port}`};
}

test('HTTPS_PROXY and a private authority are used, from the shell for a bench and from .env for a dataset', async t => {
	const provider = await startProvider(t, () => ({text: 'Lima'}));
	const {tunnels, certificate, url} = await startProxy(t, provider);
	const env = {OPENAI_BASE_URL: 'https://model.invalid/v1', TRIALGRID_PATIENCE: '1s'};
	const bench = makeBench(t, {
		config: "{model: 'openai/m'}",
		env: {...env, HTTPS_PROXY: url, NODE_EXTRA_CA_CERTS: certificate},
	});
	t.like(await bench.run('--sandbox', 'none'), {exitCode: 0});

	const files = {
		'.env': `https_proxy=${url}\nNODE_EXTRA_CA_CERTS=${certificate}`,
		'q.csv': 'question,answer\nCapital of Peru?,Lima\n',
	};
	t.like(
		await makeBench(t, {env: {...env, NODE_EXTRA_CA_CERTS: undefined}, files}).run(
			'--dataset',
			'q.csv',
			'--model',
			'openai/m',
		),
		{exitCode: 0},
	);
	t.is(provider.requests.length, 2);
	t.deepEqual(new Set(tunnels), new Set([`model.invalid:443 Basic ${Buffer.from('me:secret').toString('base64')}`]));
});
