import type {Reply} from '../../agents/define.js';
import {commandResultIn} from '../../core/first-release-entries.js';
import type {Cell} from '../../core/plan/plan.js';
import type {TranscriptEntry} from '../../core/transcript.js';

/** One request, as far as a transcript of 0.1.0 shows it. It has no reply if its trial ended in it. */
export type FormerRequest = {
	prompt: string;
	from: number;
	to?: number;
	reply?: Reply;
	/** A command's output was kept trimmed, and in one piece with its errors. */
	isReplyExact: boolean;
	/** The agent may have looked at its workspace, or changed it. */
	hasActed: boolean;
};

type Answer = Extract<TranscriptEntry, {kind: 'assistant'}>;

export const isSubjectsAnswer = (entry: TranscriptEntry): entry is Answer =>
	entry.kind === 'assistant' && entry.role === 'subject' && ['counted', 'uncounted'].includes(entry.outcome);

export const isNote = (entry: TranscriptEntry, topic: string): boolean =>
	entry.kind === 'note' && entry.topic === topic;

/** With `hasFault`, the last request may have been cut off. */
export function requestsIn(entries: TranscriptEntry[], {agent}: Cell, hasFault: boolean): FormerRequest[] {
	const requests: FormerRequest[] = [];
	let start = entries.findIndex(({kind}) => kind === 'user');
	while (start !== -1) {
		const request =
			agent.type === 'builtin' ? ofBuiltIn(entries, start, hasFault) : ofOutsider(entries, start, agent.type);
		requests.push(request);
		start = entries.findIndex(({kind}, index) => kind === 'user' && index >= (request.to ?? entries.length));
	}

	return requests;
}

/** 0.1.0 did not record why a model stopped, so a reply that asks for no tool is taken to be done. */
function ofBuiltIn(entries: TranscriptEntry[], start: number, hasFault: boolean): FormerRequest {
	const next = entries.findIndex(({kind}, index) => kind === 'user' && index > start);
	const own = entries.slice(start, next === -1 ? undefined : next);
	const answers = own.filter(entry => isSubjectsAnswer(entry));
	const isDone = answers.at(-1)?.toolCalls.length === 0;
	const request = {
		prompt: own[0]!.text,
		from: entries[start - 1]?.kind === 'system' ? start - 1 : start,
		isReplyExact: true,
		hasActed: own.some(({kind}) => kind === 'tool'),
	};
	if (answers.length === 0 || (hasFault && next === -1 && !isDone)) {
		return request;
	}

	return {
		...request,
		to: start + own.findLastIndex(entry => entry.kind === 'tool' || isSubjectsAnswer(entry)) + 1,
		reply: {text: answers.findLast(({text}) => text !== '')?.text ?? '', stopReason: isDone ? 'done' : 'max-turns'},
	};
}

/** The request ends with a note of what the function returned, or of what the program printed. */
function ofOutsider(entries: TranscriptEntry[], from: number, type: Cell['agent']['type']): FormerRequest {
	const end = entries.findIndex(
		(entry, index) => index > from && isNote(entry, type === 'function' ? 'reply' : 'command'),
	);
	const request = {prompt: entries[from]!.text, from, isReplyExact: true, hasActed: true};
	if (end === -1) {
		return request;
	}

	const {text} = entries[end]!;
	if (type === 'function') {
		return {...request, to: end + 1, reply: {text, stopReason: 'done'}};
	}

	const {output, exitCode} = commandResultIn(text);
	const said = entries.slice(from, end).findLast(entry => isSubjectsAnswer(entry) && entry.text !== '')?.text;
	const reply: Reply = {
		text: type === 'preset' ? (said ?? output) : output,
		stopReason: exitCode === 0 ? 'done' : 'exit',
		exitCode,
	};
	return {...request, to: end + 1, reply, isReplyExact: reply.text === ''};
}
