import process from 'node:process';
import {prepareRun} from '../launch/prepare-run.js';
import {printProgress} from '../reports/plain-progress.js';
import {exitCodeOf, exitCodes} from '../results/exit-code.js';
import type {Run} from '../runner/run.js';
import {InputError} from '../support/input-error.js';
import type {Action} from './commands.js';
import {dryRunLines} from './dry-run.js';
import type {Flags} from './flags.js';
import {print, printAside, printProblem} from './output.js';
import {readOverrides} from './overrides.js';
import {printResult} from './print-result.js';

const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const runCommand: Action = async ([directory], flags) => {
	if (flags.run !== undefined && !flags.resume) {
		throw new InputError('--run names the run for --resume, which is missing.');
	}

	const prepared = await prepareRun({directory, overrides: readOverrides(flags), resume: flags.resume ? flags.run ?? true : undefined});
	const {warnings, problems} = prepared.preflight;
	try {
		for (const warning of warnings) {
			printProblem('warning', warning);
		}

		if (flags.dryRun) {
			print(...dryRunLines(prepared));
			if (problems.length > 0) {
				throw new InputError(problems.join('\n'));
			}

			return exitCodes.fine;
		}

		const run = await prepared.open();
		await watchToTheEnd(run, flags, {warnings, cleanUp: prepared.close});
		printResult(run.state, run.directory, flags.json);
		return exitCodeOf(run.state);
	} finally {
		await prepared.close();
	}
};

async function watchToTheEnd(run: Run, flags: Flags, {warnings, cleanUp}: {warnings: string[]; cleanUp: () => Promise<void>}): Promise<void> {
	const leave = new AbortController();
	for (const signal of signals) {
		process.on(signal, () => {
			run.send({type: 'interrupt', signal});
			leave.abort();
		});
	}

	const hasTerminal = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
	if (hasTerminal && !flags.plain && !flags.json) {
		const {showApp} = await import('../app/show-app.js');
		// The app may stay open for hours on the results: the workers and the run's claim must not.
		await Promise.all([showApp(run, {warnings, signal: leave.signal}), run.start().then(cleanUp)]);
		return;
	}

	const progress = flags.json ? printAside : print;
	const stop = printProgress(run, progress);
	await run.start();
	stop();
	progress('');
}

export default runCommand;
