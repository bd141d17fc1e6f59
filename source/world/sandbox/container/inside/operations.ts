import {once} from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import {roomAt} from '../../../../support/disk.js';
import {operations as common} from '../../operations.js';
import {runCommand} from '../../run-command.js';
import type {ExecResult, ShellOptions} from '../../types.js';
import type {Channel} from '../channel.js';
import type {ExactEntry, FileEntry, Shell} from '../types.js';
import {changeOnMount, describeExactly, finishEntries} from './end-state.js';
import {listFiles, makeEmptyFolder, placeEntry, readPart} from './files.js';
import {layerMounts, readFolder, type FolderEntry} from './layer.js';
import {hasHandedOver, hasServices, starterFor, stopCommands, userOf} from './shells.js';
import {findUser, withRightsOf, type User} from './users.js';

export type ContainerOperations = ReturnType<typeof containerOperations>;

/** What the process inside a container does on request. */
export function containerOperations(channel: Pick<Channel<unknown>, 'carry'>) {
	const servers = new Map<net.Server, string>();
	return {
		isListening: common.isListening,
		hasStrays: common.hasStrays,
		hasTemporaryFiles: common.hasTemporaryFiles,
		hasServices,
		hasHandedOver: async (): Promise<boolean> => hasHandedOver(),

		exec: async (shell: Shell, command: string, options: ShellOptions): Promise<ExecResult> =>
			runCommand(command, options, starterFor(shell)),
		read: async (shell: Shell, file: string): Promise<string> =>
			withRightsOf(userOf(shell), async () => common.read(path.resolve(shell.cwd, file))),
		write: async (shell: Shell, file: string, content: string): Promise<void> =>
			withRightsOf(userOf(shell), async () => common.write(path.resolve(shell.cwd, file), content)),

		/** Carries each connection to the port out to the host, until the shell is stopped. */
		async listen(shell: Shell, port: number): Promise<void> {
			const server = net.createServer({allowHalfOpen: true, noDelay: true}, socket => {
				channel.carry(socket, port);
			});
			await once(server.listen(port, '127.0.0.1'), 'listening');
			servers.set(server, shell.id);
		},

		async stop(shellId: string): Promise<void> {
			stopCommands(shellId);
			for (const [server, owner] of servers) {
				if (owner === shellId) {
					server.close();
					servers.delete(server);
				}
			}
		},

		findUser: async (written: string): Promise<User> => findUser(written),

		/** The time by which files are stamped, which may be a little behind the clock's. */
		async fileTime(): Promise<number> {
			const folder = fs.mkdtempSync('/dev/shm/');
			const {ctimeMs} = fs.statSync(folder);
			fs.rmdirSync(folder);
			return ctimeMs;
		},
		async room(): Promise<ReturnType<typeof roomAt>> {
			const {free, used} = roomAt('/');
			// JSON has no infinity.
			return {free: Math.min(free, Number.MAX_SAFE_INTEGER), used};
		},
		list: async (...parameters: Parameters<typeof listFiles>): Promise<FileEntry[]> => listFiles(...parameters),
		layerMounts: async (): Promise<string[] | undefined> => layerMounts(),
		readFolder: async (folder: string): Promise<FolderEntry[]> => readFolder(folder),
		changeOnMount: async (): Promise<string | undefined> => changeOnMount(),
		describeExactly: async (paths: string[]): Promise<ExactEntry[]> => describeExactly(paths),
		async finishEntries(entries: ExactEntry[]): Promise<void> {
			finishEntries(entries);
		},
		readPart: async (file: string, offset: number, length: number): Promise<string> => readPart(file, offset, length),
		async place(entry: FileEntry, base64: string, owner?: User): Promise<void> {
			placeEntry(entry, base64, owner);
		},
		async makeEmptyFolder(folder: string, mode: number): Promise<void> {
			makeEmptyFolder(folder, mode);
		},
		async append(file: string, base64: string): Promise<void> {
			fs.appendFileSync(file, base64, 'base64');
		},
		async remove(file: string): Promise<void> {
			fs.rmSync(file, {recursive: true, force: true});
		},
	};
}
