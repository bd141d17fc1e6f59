import process from 'node:process';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';
import {cleanEnvironment, cliFile} from './bench.js';
import {until} from './wait.js';

export const keys = {
	up: '\u001B[A', down: '\u001B[B', right: '\u001B[C', left: '\u001B[D', end: '\u001B[F', pageDown: '\u001B[6~', escape: '\u001B', ctrlC: '\u0003',
};

/** Runs trialgrid, or `command`, in a real pty, and keeps the screen that a terminal would show. */
export function openTerminal(t, arguments_: string[], {cwd, env = {}, columns = 80, rows = 24, command = [process.execPath, cliFile]}: Record<string, any> = {}) {
	const emulator = new xterm.Terminal({cols: columns, rows, allowProposedApi: true});
	const child = pty.spawn(command[0], [...command.slice(1), ...arguments_], {
		cwd, cols: columns, rows, env: {...cleanEnvironment, TERM: 'xterm-256color', ...env},
	});
	let output = '';
	let exit;
	child.onData(data => {
		output += data;
		emulator.write(data);
	});
	child.onExit(event => {
		exit = event;
	});
	t.teardown(() => {
		if (!exit) {
			child.kill('SIGKILL');
		}
	});

	const linesFrom = (buffer, first) => Array.from({length: buffer.length - first}, (_, row) => buffer.getLine(first + row).translateToString(true).trimEnd());
	const terminal = {
		child,
		emulator,
		/** Every byte so far. */
		output: () => output,
		lines: () => linesFrom(emulator.buffer.active, emulator.buffer.active.baseY),
		screen: () => terminal.lines().join('\n'),
		scrollback: () => linesFrom(emulator.buffer.normal, 0).join('\n'),
		press(text) {
			child.write(text);
		},
		resize(width, height) {
			emulator.resize(width, height);
			child.resize(width, height);
		},
		sees: async pattern => until(() => typeof pattern === 'string' ? terminal.screen().includes(pattern) : pattern.exec(terminal.screen()), () => `${pattern} on:\n${terminal.screen()}`),
		async exitCode() {
			await until(() => exit, () => `the exit, on:\n${terminal.screen()}`);
			await new Promise<void>(resolve => {
				emulator.write('', resolve);
			});
			return exit.signal ? 128 + Number(exit.signal) : exit.exitCode;
		},
	};
	return terminal;
}
