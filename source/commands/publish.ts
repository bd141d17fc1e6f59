import path from 'node:path';
import {withoutTestOutput} from '../ui/reports/verdict/hidden.js';
import {trialRecords} from '../ui/reports/verdict/records.js';
import type {RunFeed} from '../core/results/feed.js';
import {abortedByHand, trialsOf, triesOf, type RunState} from '../core/results/state.js';
import {notesIn} from '../store/runs/open-run.js';
import {replaceField} from '../sources/study/fields.js';
import {InputError} from '../support/input-error.js';
import {safeJson} from '../support/safe-text.js';
import {redacted} from '../support/review.js';
import {studyFiles, writeFiles, type Destinations, type Format} from './destinations.js';
import {ExportReview} from './export-review.js';
import type {Report} from './report-files.js';

type Render = (format: Format, width: number) => Promise<Report>;

/** Writes a study's reports with its trial records, unless a review of them finds a secret. */
export async function publish(
	{state, directory}: Pick<RunFeed, 'state' | 'directory'>,
	destinations: Destinations,
	render: Render,
): Promise<void> {
	const {redactions} = destinations;
	const records = trialRecords(state, notesIn(directory));
	for (const field of redactions) {
		// The evidence's own "id" or "task" must not take the trial's with it, and what was decided on cannot be left out.
		const names = [`evidence.${field}`, ...(/^(?:evidence|answer|fault\.message)(?:\.|$)/.test(field) ? [field] : [])];
		const counts = names.map(name => replaceField(records, name, () => redacted));
		if (counts.every(count => count === 0) && field !== 'fault.message') {
			throw new InputError(`--redact ${field}: no trial record has that field in its evidence. Nothing was written.`);
		}
	}

	if (redactions.includes('fault.message')) {
		redactFaults(state);
	}

	if (redactions.length > 0) {
		redactQuotations(state);
	}

	const {reports, records: recordFiles} = studyFiles(destinations);
	const review = new ExportReview([directory], [state]);
	const lines = records.map(record => `${safeJson(review.clean(record, record.id), '')}\n`).join('');
	// The reports also hold the protocol, the names of things, and the faults of earlier tries.
	const texts = new Map<Format, string>();
	for (const {file, format} of review.hasSecret ? [] : reports) {
		// A page is reviewed as it is made.
		const report = format === 'html' ? undefined : await render(format, Number.POSITIVE_INFINITY);
		if (typeof report === 'string') {
			texts.set(format, cleanReport(report, format, path.basename(file), review));
		}
	}

	review.printFindings();
	if (review.hasSecret) {
		throw new InputError(
			'Nothing was written, because a secret remains. ' +
				'Leave its field out with "trialgrid result --output … --redact <field>"; a fault\'s text is fault.message.',
		);
	}

	await writeFiles(
		{files: reports},
		async (format, width) => texts.get(format) ?? render(format, width),
		recordFiles.map(file => [file, lines]),
	);
}

/** JSON is reviewed as data, since its escapes could hide a secret. */
function cleanReport(report: string, format: Format, name: string, review: ExportReview): string {
	return format === 'json'
		? `${safeJson(review.clean<unknown>(JSON.parse(report), name))}\n`
		: review.clean(report, name, 'its text');
}

/** In this copy of the state, from which the reports are drawn. The journal stays as it is. */
function redactFaults(state: RunState): void {
	for (const [index, cell] of state.cells.entries()) {
		cell.stoppedBecause &&= cell.stoppedBecause === abortedByHand ? abortedByHand : redacted;
		for (const attempt of trialsOf(state, index).flatMap(trial => triesOf(trial))) {
			attempt.fault &&= {...attempt.fault, message: redacted};
		}
	}
}

/** A report quotes a few wrong answers beside the right ones, and what failing tests said. */
function redactQuotations(state: RunState): void {
	for (const attempt of state.cells.flatMap((_, cell) => trialsOf(state, cell)).flatMap(trial => triesOf(trial))) {
		delete attempt.miss;
		attempt.tests &&= withoutTestOutput(attempt.tests);
	}
}
