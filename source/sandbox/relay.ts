import {once} from 'node:events';
import net from 'node:net';
import type {Endpoint} from './types.js';

const loopback = (endpoint: Endpoint): net.NetConnectOpts => 'port' in endpoint ? {...endpoint, host: 'localhost', autoSelectFamily: true} : endpoint;

/** Passes each connection on. A port in one network reaches another by way of a Unix socket that both can see. */
export async function relay(from: Endpoint, to: Endpoint): Promise<net.Server> {
	const server = net.createServer({allowHalfOpen: true, noDelay: true}, near => {
		const far = net.connect({...loopback(to), allowHalfOpen: true, noDelay: true});
		near.on('error', () => far.destroy()).pipe(far);
		far.on('error', () => near.destroy()).pipe(near);
	});
	server.listen('port' in from ? {...from, host: '127.0.0.1'} : from);
	await once(server, 'listening');
	return server;
}

export async function isListening(port: number): Promise<boolean> {
	const socket = net.connect(loopback({port}));
	try {
		await once(socket, 'connect');
		return true;
	} catch {
		return false;
	} finally {
		socket.destroy();
	}
}

export const portOf = (server: net.Server): number => (server.address() as net.AddressInfo).port;

export async function freePort(): Promise<number> {
	const server = net.createServer().listen(0, '127.0.0.1');
	await once(server, 'listening');
	const port = portOf(server);
	await once(server.close(), 'close');
	return port;
}
