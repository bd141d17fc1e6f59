import type {Fault} from '../../../core/events.js';
import type {Activity} from '../../../core/results/feed.js';
import {uncountedSpend} from '../../../core/results/live.js';
import type {Spend} from '../../../core/results/spend.js';
import {triesOf, type Trial, type Try} from '../../../core/results/state.js';
import type {TryFiles} from '../../../store/runs/try-files.js';
import {formatCount, formatDuration, formatTokens, formatUsd, plural} from '../../../support/format.js';
import {shownPath} from '../../../support/paths.js';
import {safeLine} from '../../../support/safe-text.js';
import type {BlockStream} from '../blocks.js';
import type {Tone} from '../text.js';
import {costText, flagText, outcomeText, roleName, stopText} from '../wording.js';
import {testCounts} from './test-details.js';

type Detail = [label: string, text: string, tone?: Tone];

const causes: Record<Fault['cause'], string> = {
	subject: 'the subject, so it is never redone',
	person: 'a person, so it is never redone',
	provider: 'the provider, so a retry or a resume redoes it',
	harness: 'the harness, so a retry or a resume redoes it',
};

export function physicsText(attempt: Try, now: number, activity?: Activity): string {
	const {status, startedAt, durationMs, spend, estimates} = attempt;
	const {input, output, usd} = uncountedSpend(attempt, activity);
	const about = estimates?.size ? '~' : '';
	return [
		formatDuration(status === 'running' ? Math.max(0, now - startedAt) : durationMs),
		`${about}${formatTokens(spend.input + input)} in`,
		`${about}${formatTokens(spend.output + output)} out`,
		(usd > 0 ? about : '') + costText(spend, usd),
		plural(spend.calls, 'model call'),
		plural(spend.toolCalls, 'tool call'),
	].join(' · ');
}

/** Worked out anew on each reading, since the try may still be running. */
export function detailBlocks(files: TryFiles, trial: Trial, attempt: Try): BlockStream {
	const details = (): Detail[] => [
		...factsOf(attempt, Date.now()),
		...evidenceDetails(files, attempt),
		...otherTries(trial, attempt),
	];
	return {
		end: () => details().length,
		before: offset => offset - 1,
		whenEmpty: () => '',
		at(offset) {
			const [label, text, tone] = details()[offset] ?? ['', ''];
			return {next: offset + 1, block: {kind: 'detail', label, text, tone}};
		},
	};
}

/** The details that name no file. */
export function factsOf(attempt: Try, now: number): Detail[] {
	return [
		...outcomeDetails(attempt),
		...conductDetails(attempt),
		...testDetails(attempt),
		...physicsDetails(attempt, now),
	];
}

const testDetails = ({tests}: Try): Detail[] => (tests ? [['tests', testCounts(tests)]] : []);

function conductDetails({stopReason, flags = []}: Try): Detail[] {
	const details = flags.map((flag): Detail => ['flag', `${flag}: the agent ${flagText(flag)}`, 'warning']);
	if (stopReason !== undefined) {
		const tone = stopReason === 'done' ? 'plain' : 'warning';
		details.unshift(['stopped', `${stopReason}: the agent ${stopText(stopReason)}`, tone]);
	}

	return details;
}

function phaseDetails({phases}: Try): Detail[] {
	if (!phases) {
		return [];
	}

	const {agentMs, prepareMs = 0, setupMs, gradingMs} = phases;
	const [agent, setup, grading] = [agentMs, prepareMs + setupMs, gradingMs].map(time => formatDuration(time));
	return [['agent time', `${agent}, beside ${setup} of set-up and ${grading} of grading`]];
}

function outcomeDetails({status, fault, observations, failureClass, reused}: Try): Detail[] {
	const observed = Object.entries(observations).map(([name, value], index): Detail => [
		index === 0 ? 'observed' : '',
		`${name} = ${value}${fault ? ' (in no score)' : ''}`,
	]);
	const details: Detail[] = [];
	if (fault) {
		details.push(['fault', `${fault.kind}: ${fault.message}`, 'warning'], ['caused by', causes[fault.cause]]);
	} else {
		details.push(['status', status]);
	}

	if (reused) {
		details.push(['reused', `from run ${reused.from}, which paid for it${reused.before ? '; graded again here' : ''}`]);
	}

	if (failureClass !== undefined) {
		details.push(['failed as', failureClass]);
	}

	return [...details, ...observed];
}

function tokensText({input, output, cacheRead, cacheWrite, reasoning}: Spend): string {
	const parts = (counts: Record<string, number>): string =>
		Object.entries(counts)
			.filter(([, count]) => count > 0)
			.map(([name, count]) => ` (${formatCount(count)} ${name})`)
			.join('');
	const cached = parts({'read from cache': cacheRead, 'written to cache': cacheWrite});
	return `${formatCount(input)} in${cached}, ${formatCount(output)} out${parts({reasoning})}`;
}

function physicsDetails(attempt: Try, now: number): Detail[] {
	const {status, startedAt, durationMs, waitedMs, spend, otherSpend = {}, toolErrors} = attempt;
	return [
		[
			'time',
			formatDuration(status === 'running' ? Math.max(0, now - startedAt) : durationMs) +
				(waitedMs > 0 ? `, of which ${formatDuration(waitedMs)} waiting` : ''),
		],
		...phaseDetails(attempt),
		['tokens', tokensText(spend)],
		[
			'cost',
			costText(spend) +
				(spend.unsettledUsd > 0 ? `, and up to ${formatUsd(spend.unsettledUsd)} more for calls that were cut off` : ''),
		],
		[
			'calls',
			[
				plural(spend.calls, 'model call'),
				plural(spend.toolCalls, 'tool call'),
				plural(spend.failedCalls + toolErrors, 'error'),
			].join(', '),
		],
		...Object.entries(otherSpend).map(([role, spent]): Detail => [
			roleName(role),
			`${costText(spent)}; ${tokensText(spent)}`,
		]),
	];
}

export const redactedDiffText = 'A secret, or a file that could hide one, was taken out of the diff.';

function evidenceDetails(files: TryFiles, {attachments = [], evidence}: Try): Detail[] {
	const place = (relative: string): string => {
		const found = files.locate(relative);
		return found ? safeLine(shownPath(found)) : "not in this run's folder";
	};

	const details: Array<Detail | undefined> = [
		...attachments.map(({name, file, bytes}): Detail => [
			'attachment',
			`${safeLine(name)} (${plural(bytes, 'byte')}): ${place(file)}`,
		]),
		evidence && [
			'changed',
			plural(evidence.changedFiles, 'file') + (evidence.diff === undefined ? '' : `: ${place(evidence.diff)}`),
		],
		evidence?.isDiffRedacted ? ['redacted', redactedDiffText] : undefined,
		evidence && ['workspace', keptText(evidence, place)],
		evidence?.withheld && ['withheld', safeLine(evidence.withheld.join(', '))],
		evidence?.problem === undefined ? undefined : ['problem', evidence.problem, 'warning'],
	];
	return details.filter(detail => detail !== undefined);
}

function otherTries(trial: Trial, shown: Try): Detail[] {
	const account = (other: Try): string =>
		`${costText(other.spend)}, ${other.status === 'running' ? 'running' : outcomeText(other)}`;
	return triesOf(trial).flatMap((other, index): Detail[] =>
		other === shown ? [] : [[`try ${index + 1}`, account(other)]],
	);
}

function keptText({changes, workspace}: NonNullable<Try['evidence']>, place: (file: string) => string): string {
	if (changes !== undefined) {
		return `for checkout: ${place(changes)}`;
	}

	return workspace === undefined ? 'not retained' : place(workspace);
}
