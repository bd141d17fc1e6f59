// Runs the example in a real pty, and saves its screen as the readme's picture.
import fs from 'node:fs';
import path from 'node:path';
import {cli, projectRoot, temporaryFolder} from '../../test/helpers/bench.js';
import {keys, openTerminal} from '../../test/helpers/terminal.js';
import {withScope} from './scope.js';
import {screenToSvg} from './svg.js';

await withScope(async scope => {
	const cwd = temporaryFolder(scope);
	await cli(['init', 'bug-fix'], {cwd});
	const terminal = openTerminal(scope, ['run', 'bug-fix'], {cwd, columns: 104, rows: 30});
	await terminal.sees(/ 1[7-9]\/27[^]*looping[^]*▍/);
	fs.writeFileSync(path.join(projectRoot, 'docs/live.svg'), screenToSvg(terminal.emulator));
	terminal.press(keys.ctrlC);
	await terminal.exitCode();
});
