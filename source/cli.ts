#!/usr/bin/env node
import process from 'node:process';
import {version} from './support/version.js';

// A reader that has gone, as with `| head` or a closed terminal, is no reason to lose a run.
for (const stream of [process.stdout, process.stderr]) {
	stream.on('error', () => undefined);
}

const argv = process.argv.slice(2);
if (argv.includes('--version') || argv[0] === '-v') {
	process.stdout.write(version + '\n');
} else {
	const {dispatch} = await import('./commands/dispatch.js');
	try {
		process.exitCode = await dispatch(argv);
	} catch (error) {
		const {reportFailure} = await import('./commands/report-failure.js');
		process.exitCode = reportFailure(error);
	}
}
