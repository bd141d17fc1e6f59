import fs from 'node:fs';
import path from 'node:path';
import parseJson from 'parse-json';
import {cut, wrap} from '../reports/fit.js';
import {
	resultsFacts, resultsTables, savedResultsSchema, type SavedResults,
} from '../reports/folder/results-text.js';
import {paint} from '../reports/paint.js';
import {joinSections} from '../reports/sections/section.js';
import {table} from '../reports/table.js';
import {codeOf, InputError, messageOf} from '../support/input-error.js';
import {readText} from '../support/read-text.js';
import {safeJson, safeLine} from '../support/safe-text.js';
import {mistakesIn} from '../support/validation.js';
import {outputWidth, print} from './output.js';

const widestExcerpt = 60;

/** Prints a results.json, which needs no run to be here. */
export function printSavedResults(named: string, asJson: boolean): void {
	const results = readSaved(fs.statSync(named, {throwIfNoEntry: false})?.isDirectory() ? path.join(named, 'results.json') : named);
	const width = outputWidth();
	const tables = resultsTables(results).map(columns => columns
		.filter(({cells}, index) => index === 0 || cells.some(Boolean))
		.map(column => ({...column, cells: column.cells.map(cell => cut(cell, Math.min(widestExcerpt, width / 2)))})));
	print(asJson
		? safeJson(results)
		: joinSections([[paint.strong(safeLine(results.dataset)), ...resultsFacts(results).flatMap(fact => wrap(fact, width))], ...tables.map(columns => table(columns, width).map(line => cut(line, width)))]).join('\n'));
}

function readSaved(file: string): SavedResults {
	let data: unknown;
	try {
		data = parseJson(readText(file));
	} catch (error) {
		throw new InputError(codeOf(error) === 'ENOENT' ? `There is no file ${file}.` : `${file}: ${messageOf(error).split('\n')[0]}`);
	}

	const [mistake] = mistakesIn(savedResultsSchema, data);
	if (mistake) {
		throw new InputError(`${file} is not a results.json that --output wrote: ${mistake.message}`);
	}

	return data as SavedResults;
}
