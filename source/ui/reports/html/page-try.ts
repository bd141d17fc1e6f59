import {triesOf, type Try} from '../../../core/results/state.js';
import type {StoredEntry} from '../../../store/journal/transcript-reader.js';
import {TryFiles} from '../../../store/runs/try-files.js';
import {clip} from '../../../support/clip.js';
import {formatCount, formatDuration, plural} from '../../../support/format.js';
import type {Tone} from '../text.js';
import {factsOf, physicsText, redactedDiffText} from '../trial/details.js';
import {diffBlocks, diffRole} from '../trial/diff.js';
import {briefOf, callFacts, readable} from '../trial/entry-text.js';
import {testBlocks} from '../trial/test-details.js';
import {outcomeText} from '../wording.js';
import {mapStrings} from '../../../support/plain-data.js';
import type {ShownTrial} from './grid.js';
import type {DiffLine, Fold, PageEntry, PageTry, TestLine} from './page-data.js';
import {keepLines, keepTranscript, longestTextIn, type KeptTranscript} from './shorten.js';

/** Makes a text fit to publish. `field` and `place` say where it is from, for the review. */
export type Review = (text: string, field: string, place: string) => string;

type Clean = (text: string) => string;

/** `room` is the most characters of one transcript or diff. `withheld` stands in for all that a trial said or did. */
export type Reading = {review: Review; room: number; withheld?: string};

/** `size` counts the characters of its transcript and diff that the page holds. */
export type ReadTry = {shown: PageTry; size: number; shortened: number};

const longestBrief = 160;

export function readTry({directory, trial, link}: ShownTrial, index: number, reading: Reading): ReadTry {
	const {review, room, withheld} = reading;
	const cleanIn =
		(field: string): Clean =>
		text =>
			review(text, field, link);
	const attempt = triesOf(trial)[index]!;
	const facts = mapStrings(summaryOf(attempt), cleanIn('details'));
	if (withheld !== undefined) {
		return {shown: {...facts, transcript: withheld, tests: withheld, diff: withheld}, size: 0, shortened: 0};
	}

	const files = new TryFiles(directory, trial.id, index + 1);
	const whole = `"trialgrid result --trial ${trial.id}" prints it all.`;
	const transcript = keepTranscript(files, room);
	const diff = diffOf(files, attempt, room, cleanIn('diff'));
	if (diff.isCut) {
		diff.lines.push(['note', `This diff is shortened. ${whole}`]);
	}

	const entries = entriesOf(transcript, whole, {clean: cleanIn('transcript'), longest: longestTextIn(room)});
	return {
		shown: {
			...facts,
			transcript: entries.length > 0 ? entries : 'Nothing was said.',
			tests: testsOf(attempt, cleanIn('tests')),
			diff: diff.lines.length > 0 ? diff.lines : cleanIn('diff')(diffBlocks(files, attempt).whenEmpty()),
		},
		size: Math.min(transcript.size, room) + Math.min(diff.size, room),
		shortened: Number(transcript.isCut) + Number(diff.isCut),
	};
}

/** The whole sizes of a try's transcript and diff. */
export function sizesOfTry({directory, trial}: ShownTrial, index: number): number[] {
	const files = new TryFiles(directory, trial.id, index + 1);
	return [keepTranscript(files, 0).size, files.lines(() => triesOf(trial)[index]!.evidence?.diff).end()];
}

/** It names no file by its path, which is private. */
function summaryOf(attempt: Try): Pick<PageTry, 'outcome' | 'physics' | 'details'> {
	const {status, attachments = [], evidence} = attempt;
	const details: PageTry['details'] = factsOf(attempt, Date.now());
	for (const {name, bytes} of attachments) {
		details.push(['attachment', `${name} (${plural(bytes, 'byte')}), which is not in this page`]);
	}

	if (evidence) {
		details.push(['changed', plural(evidence.changedFiles, 'file')]);
	}

	if (evidence?.isDiffRedacted) {
		details.push(['redacted', redactedDiffText]);
	}

	if (evidence?.problem !== undefined) {
		details.push(['problem', evidence.problem, 'warning']);
	}

	const outcome = status === 'running' ? '' : outcomeText(attempt);
	return {outcome, physics: physicsText(attempt, Date.now()), details};
}

/** A secret may span lines, so texts are cleaned before they are split or cut. */
function diffOf(files: TryFiles, {evidence}: Try, room: number, clean: Clean) {
	const file = files.lines(() => evidence?.diff);
	const {text, isCut} = keepLines(file, room);
	const longest = longestTextIn(room);
	const lines = text === '' ? [] : clean(text).split('\n');
	return {
		lines: lines.map((line): DiffLine => [diffRole(line), clip(line, longest)]),
		size: text.length,
		isCut: isCut || lines.some(({length}) => length > longest),
	};
}

function testsOf(attempt: Try, clean: Clean): PageTry['tests'] {
	const stream = testBlocks({...attempt, tests: mapStrings(attempt.tests, clean)});
	const blocks = Array.from({length: stream.end()}, (_, offset) => stream.at(offset).block);
	const lines = blocks.filter((block): block is TestLine => block.kind === 'test-line');
	return lines.length > 0 ? lines : stream.whenEmpty();
}

type Showing = {clean: Clean; longest: number};

function entriesOf({start, leftOut, end, isCut}: KeptTranscript, whole: string, showing: Showing): PageEntry[] {
	const entries = [...start, ...end].map(entry => entryOf(entry, showing));
	if (leftOut > 0) {
		entries.splice(start.length, 0, {kind: 'gap', parts: [`Entries left out here: ${formatCount(leftOut)}.`]});
	}

	return isCut ? [{kind: 'gap', parts: [`This transcript is shortened. ${whole}`]}, ...entries] : entries;
}

function entryOf(entry: StoredEntry, {clean, longest}: Showing): PageEntry {
	const shown = (text: string): string => clip(clean(text), longest);
	const fold = (title: string, tone: Tone, text: string, brief = ''): Fold => ({
		title: clean(title),
		tone,
		brief: brief.slice(0, longestBrief),
		text: shown(text).trimEnd(),
	});
	switch (entry.kind) {
		case 'user': {
			return {kind: 'user', speaker: 'user', parts: [shown(entry.text)]};
		}

		case 'system': {
			return {kind: 'system', parts: [fold('system', 'other', entry.text)]};
		}

		case 'note': {
			// A worker is named after its machine.
			const text = entry.topic === 'worker' ? 'On a machine of the fleet.' : entry.text;
			return {kind: 'note', parts: [fold(entry.topic, 'warning', text)]};
		}

		case 'tool': {
			const took = entry.durationMs === undefined ? '' : ` ${formatDuration(entry.durationMs)}`;
			const title = (entry.failed ? '✗ failed' : 'result') + took;
			return {kind: 'tool', parts: [fold(title, entry.failed ? 'bad' : 'faint', entry.text)]};
		}

		case 'assistant': {
			const {role, model, reasoning, text, toolCalls} = entry;
			const calls = toolCalls.map(call => {
				// As JSON, a secret is known by its field's name. Unescaped, it is known by its shape.
				const input = clean(call.input);
				const outline = readable(input);
				const brief = clean(briefOf({...call, input}));
				return fold(call.name, 'money', outline, brief);
			});
			const thinking = reasoning ? [fold('thinking', 'faint', reasoning)] : [];
			return {
				kind: 'assistant',
				speaker: clean(role === 'subject' ? model : `${role} ${model}`),
				facts: clean(callFacts(entry)),
				parts: [...thinking, ...(text ? [shown(text)] : []), ...calls],
			};
		}
	}
}
