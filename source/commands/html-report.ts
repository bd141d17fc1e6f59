import {setImmediate} from 'node:timers/promises';
import {safeText} from '../support/safe-text.js';
import {Spool} from '../support/spool.js';
import {documentOf} from '../ui/reports/html/document.js';
import type {Page} from '../ui/reports/html/pages.js';
import {ExportReview} from './export-review.js';
import {printProblem} from './output.js';
import type {Report} from './report-files.js';

export {comparisonPage, historyPage, resultPage, trialPage} from '../ui/reports/html/pages.js';

/**
A page whose every text has passed the review. A transcript has no field to leave out, and one in a thousand holds
something like a password, so what looks like a secret is taken out and the page is still written.
*/
export function htmlReport(page: Page, runDirectories: string[]): Exclude<Report, string> {
	const review = new ExportReview(runDirectories, page.states);
	function conclude(omissions: string[]): string[] {
		if (review.hasFindings) {
			review.printFindings();
		}

		const all = review.hasSecret ? [...omissions, 'What looked like a secret is replaced by [redacted].'] : omissions;
		for (const omission of all) {
			printProblem('warning', `In the HTML report: ${omission}`);
		}

		return all;
	}

	return () => documentOf(page, {review: (text, field, place) => safeText(review.clean(text, place, field)), conclude});
}

/** Makes a page ahead of its writing, and lets the app answer keys between its pieces. */
export async function madeInTurns(report: Exclude<Report, string>): Promise<Report> {
	try {
		const spool = new Spool();
		for (const piece of report()) {
			spool.add(piece);
			await setImmediate();
		}

		return () => spool.pieces();
	} catch (error) {
		// It fails when its turn comes, so that the other reports are still written.
		return () => {
			throw error;
		};
	}
}
