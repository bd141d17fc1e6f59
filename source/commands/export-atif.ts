import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {limits} from '../core/plan/limits.js';
import {trialAt, trialsOf, type RunState, type Trial} from '../core/results/state.js';
import {StoredRun} from '../store/runs/open-run.js';
import {TryFiles} from '../store/runs/try-files.js';
import {spelled} from '../support/format.js';
import {InputError} from '../support/input-error.js';
import {mapStrings} from '../support/plain-data.js';
import {safeJson, safeLine} from '../support/safe-text.js';
import {atifOf} from '../ui/reports/formats/atif.js';
import {redacted} from '../support/review.js';
import {hiddenFields} from '../ui/reports/verdict/hidden.js';
import {chooseRun} from './choose-run.js';
import {isAtifName} from './destinations.js';
import {ExportReview} from './export-review.js';
import type {Flags} from './flags.js';
import {slotNamed} from './names.js';
import {printProblem, printToStderr} from './output.js';
import {readCount} from './overrides.js';
import {checkReportFile, writeReports} from './report-files.js';

type Chosen = {trial: Trial; tryNumber: number};

const ownFlags = new Set(['format', 'output', 'trial', 'try']);

/** Prints one trial's trajectory, or writes a file for each trial. Only one trial is in memory at a time. */
export function exportAtif(runName: string | undefined, flags: Flags): void {
	const {file, folder} = destinationOf(flags);
	const run = new StoredRun(chooseRun(runName));
	const chosen = chooseTries(run.state, flags);
	const fileOf = ({trial}: Chosen): string | undefined =>
		folder === undefined ? file : path.join(folder, `${trial.id}.atif.json`);
	const files = chosen.flatMap(one => fileOf(one) ?? []);
	for (const target of files) {
		checkReportFile(target);
	}

	if (folder !== undefined && flags.trial === undefined) {
		checkForOtherTrials(folder, files);
	}

	const review = new ExportReview([run.directory], [run.state]);
	const exporter = new Exporter(run, review);
	for (const one of chosen) {
		exporter.write(one, fileOf(one));
	}

	review.printFindings();
	if (review.hasSecret) {
		printToStderr(`Each secret was replaced with ${redacted}.`);
	}

	const hidden = hiddenFields(run.state.plan);
	if (hidden.length > 0) {
		printProblem('warning', `A trajectory is whole, so it may hold what the study hides: ${hidden.join(', ')}.`);
	}

	if (folder !== undefined) {
		printToStderr(safeLine(`Wrote ${files.length} ${files.length === 1 ? 'trajectory' : 'trajectories'} to ${folder}`));
	}
}

function destinationOf(flags: Flags): {file?: string; folder?: string} {
	const stray = Object.keys(flags).find(name => !ownFlags.has(name));
	if (stray) {
		throw new InputError(`An export in ATIF takes no ${spelled(stray)}.`);
	}

	const [name, ...more] = flags.output ?? [];
	if (more.length > 0) {
		throw new InputError('An export in ATIF takes one --output. Write the other reports with another command.');
	}

	const isRun = flags.trial === undefined;
	if (name !== undefined) {
		const stats = fs.existsSync(name) ? fs.statSync(name) : undefined;
		if (name.endsWith('/') || (stats?.isDirectory() ?? (isRun && !/\.(?:jsonl?|atif)$/i.test(name)))) {
			return {folder: name};
		}
	}

	if (isRun) {
		throw new InputError(
			'An ATIF file holds one trial. Name one with --trial, or write them all with --format atif --output <folder>/.',
		);
	}

	return {file: name};
}

function chooseTries(state: RunState, flags: Flags): Chosen[] {
	if (flags.trial === undefined) {
		const trials = state.cells.flatMap((_, cell) => trialsOf(state, cell));
		if (trials.length === 0) {
			throw new InputError('No trial of this run has started, so there is no trajectory.');
		}

		return trials.map(trial => ({trial, tryNumber: trial.earlier.length + 1}));
	}

	const trial = trialAt(state, slotNamed(state.plan, flags.trial));
	if (!trial) {
		throw new InputError(`The trial ${flags.trial} has not started, so it has no trajectory.`);
	}

	const tries = trial.earlier.length + 1;
	return [{trial, tryNumber: readCount('try', flags.try, tries) ?? tries}];
}

/** A reader takes a folder for one run, so no file of a larger one may be left among this one's. */
function checkForOtherTrials(folder: string, files: string[]): void {
	const own = new Set(files.map(file => path.basename(file)));
	const other = fs.existsSync(folder) && fs.readdirSync(folder).find(name => isAtifName(name) && !own.has(name));
	if (other) {
		throw new InputError(
			`--output ${folder} holds ${other}, which is no trial of this run. Name another folder, or empty this one.`,
		);
	}
}

class Exporter {
	readonly #copiedImages = new Set<string>();

	constructor(
		private readonly run: StoredRun,
		private readonly review: ExportReview,
	) {}

	/** Images are copied beside the file. Without a file it is printed, and points into the run's folder for them. */
	write(chosen: Chosen, file: string | undefined): void {
		const {directory, state} = this.run;
		const files = new TryFiles(directory, chosen.trial.id, chosen.tryNumber);
		const images = new Map<string, string>();
		const whole = atifOf(state, chosen, files.entries(), image => {
			const stored = files.locate(path.resolve(directory, image.file));
			const stats = stored === undefined ? undefined : fs.statSync(stored);
			if (stored === undefined || !stats?.isFile() || stats.size > limits.imageBytes) {
				return undefined;
			}

			const name = `images/${path.basename(stored)}`;
			images.set(name, stored);
			return name;
		});
		const document = this.review.clean(whole, chosen.trial.id);
		if (file === undefined) {
			process.stdout.write(`${safeJson(mapStrings(document, text => images.get(text) ?? text))}\n`);
			return;
		}

		for (const [name, stored] of images) {
			const copy = path.join(path.dirname(file), name);
			if (!this.#copiedImages.has(copy)) {
				this.#copiedImages.add(copy);
				writeReports([[copy, () => [fs.readFileSync(stored)]]]);
			}
		}

		writeReports([[file, `${safeJson(document)}\n`]]);
	}
}
