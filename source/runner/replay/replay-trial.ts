import {provedApart, type AgentRequest, type Recalled, type RequestRecord} from '../../core/replay/record.js';
import type {Whereabouts} from '../../core/replay/relocate.js';
import {trialEnded} from '../../core/trial/fault.js';
import {removeTree} from '../../support/disk.js';
import {plural} from '../../support/format.js';
import {messageOf} from '../../support/input-error.js';
import {nothingLeft, type Assignment, type EndedTrial, type ExecutionLink, type Executor} from '../executor.js';
import {overrideLink} from '../override-link.js';
import type {RunningTrial} from '../running-trial.js';
import type {Archive} from './archive.js';
import type {Fit, ReplayRules} from './fit.js';
import {LostRecord, StoredTry} from './stored-try.js';

const noSecondTry = ' To run just such trials again would be choosing results. Run without --reuse to score it.';

/**
Runs one trial from the record where it can. Where it cannot, a regrade leaves it unscored. Any other runs it,
unless that comes of what the agent did: a second try must never depend on how the first went.
*/
export async function replayTrial(
	archive: Archive,
	executor: Executor,
	assignment: Assignment,
	trial: RunningTrial,
): Promise<EndedTrial> {
	const {kind, trustsRecord = false} = archive.today.plan.replay!;
	const {check, imageProblem} = assignment.task;
	// The executor turns such a task away, whatever its earlier trials scored.
	if (imageProblem !== undefined || !['sound', 'unchecked'].includes(check?.verdict ?? 'sound')) {
		return executor.execute(assignment, trial);
	}

	let {fits, misfit} = archive.candidatesFor(assignment);
	let reasonOfFirst: string | undefined;
	for (let fit = fits.shift(); fit; fit = fits.shift()) {
		const replay = new Replay(fit, assignment, trial, archive.today.rules);
		const outcome = await replay.run(executor, trustsRecord);
		if (!('misfit' in outcome)) {
			return outcome;
		}

		if (trial.signal.aborted) {
			return nothingLeft;
		}

		reasonOfFirst ??= outcome.misfit;
		// The first prompt rules out most of the other records, with no need to set up again.
		const prompt = replay.asked[0]?.prompt;
		fits = fits.filter(({earlier}) => prompt === undefined || prompt === earlier.ending.requests?.[0]?.prompt);
		trial.startAgain();
		removeTree(assignment.output);
		if (outcome.isAgentsDoing) {
			const message = `It cannot be regraded: ${outcome.misfit}.${kind === 'reuse' ? noSecondTry : ''}`;
			trial.fail({kind: 'unfit', cause: 'harness', message});
			return nothingLeft;
		}
	}

	misfit = reasonOfFirst ?? misfit;
	if (kind === 'regrade') {
		const message = `It cannot be regraded: ${misfit ?? 'the earlier run has no such trial'}.`;
		trial.fail({kind: 'unfit', cause: 'harness', message});
		return nothingLeft;
	}

	if (misfit !== undefined) {
		trial.record({kind: 'note', topic: 'reuse', text: `This trial is run afresh: ${misfit}.`});
	}

	return executor.execute(assignment, trial);
}

function differenceOf(asked: AgentRequest, recorded: AgentRequest, index: number): string | undefined {
	const differs = (part: 'prompt' | 'world'): boolean =>
		recorded[part] !== provedApart && recorded[part] !== asked[part];
	if (differs('prompt')) {
		return `the prompt of request ${index + 1} has changed`;
	}

	return differs('world') ? `the workspace before request ${index + 1} has changed` : undefined;
}

type Misfit = {misfit: string; isAgentsDoing: boolean};

/** A replay stops early where the earlier try is to carry over as it ended, or where it turns out not to fit. */
type Stop = {carries: true} | Misfit;

/** One go at answering a trial from one earlier try. */
class Replay {
	readonly asked: AgentRequest[] = [];
	readonly #stored: StoredTry;
	readonly #records: RequestRecord[];
	readonly #kill = new AbortController();
	#stop: Stop | undefined;
	#answered = 0;

	constructor(
		private readonly fit: Fit,
		private readonly assignment: Assignment,
		private readonly trial: RunningTrial,
		private readonly rules: ReplayRules,
	) {
		this.#stored = new StoredTry(fit.earlier);
		this.#records = fit.earlier.ending.requests ?? [];
	}

	/** Gives the reason where the record does not fit. */
	async run(executor: Executor, trustsRecord: boolean): Promise<EndedTrial | Misfit> {
		const {trial, assignment, rules} = this;
		const {way, gap} = this.fit;
		// Where the prompts come from code, the first may have changed, and then the gap does not matter.
		if (gap !== undefined && !rules.checksUnchanged) {
			return {misfit: gap, isAgentsDoing: true};
		}

		if (way !== 'whole') {
			const replay = {
				trustsRecord,
				gitTime: this.#records.find(({gitTime}) => gitTime !== undefined)?.gitTime,
			};
			trial.isReplaying = true;
			this.#reuseOnceAnswered();
			const ended = await executor.execute({...assignment, replay}, this.#link());
			if (trial.signal.aborted || (!this.#stop && this.#answered === this.#records.length)) {
				return rules.keepsEarlierFiles && this.#answered > 0 ? this.#withEarlierFiles(ended) : ended;
			}

			trial.clock.stop();
			await ended.keepEvidence({retain: false, hasFinishedSetup: false}).catch(() => undefined);
			const stop = this.#stop ?? this.#onOtherRequests(this.#fewerRequests());
			if ('misfit' in stop) {
				return stop;
			}
		}

		return trial.signal.aborted ? nothingLeft : this.#carry();
	}

	#withEarlierFiles(ended: EndedTrial): EndedTrial {
		return {
			keepEvidence: async options => {
				await ended.keepEvidence({...options, retain: false});
				this.#stored.copyTo(this.assignment.output, {isGradedAgain: true});
				return this.fit.earlier.result.evidence;
			},
		};
	}

	#fewerRequests(): string {
		return `the test now ends after ${this.#answered} of its ${plural(this.#records.length, 'request')}`;
	}

	/** The first request comes before any work. A later one may follow from that work, or quote a time that it took. */
	#onOtherRequests(misfit: string): Stop {
		const traits = this.rules.traitsOf?.(this.assignment.task);
		if (this.#answered === 0 || !traits) {
			return {misfit, isAgentsDoing: false};
		}

		return this.fit.isUnchanged && !traits.readsUnhashed ? {carries: true} : {misfit, isAgentsDoing: traits.branches};
	}

	#carry(): EndedTrial | Misfit {
		const {earlier, isUnchanged} = this.fit;
		const {output} = this.assignment;
		try {
			const {entries} = this.#stored;
			removeTree(output);
			this.#stored.copyTo(output);
			this.trial.carryOver(earlier, entries, isUnchanged);
		} catch (error) {
			return {misfit: messageOf(error), isAgentsDoing: false};
		}

		return {keepEvidence: async () => earlier.result.evidence};
	}

	/** The earlier cost is the trial's only once all that it bought has been used. */
	#reuseOnceAnswered(): void {
		if (this.#answered === this.#records.length) {
			this.trial.reuse(this.fit.earlier);
		}
	}

	#recall(here: Whereabouts): Recalled | undefined {
		const index = this.#answered;
		const record = this.#records[index];
		const {way, earlier, gap} = this.fit;
		const misfit = record
			? differenceOf(this.asked[index]!, record, index)
			: `the test now makes more than its ${plural(index, 'request')}`;
		if (misfit !== undefined || !record) {
			this.#stop ??= this.#onOtherRequests(misfit!);
			return undefined;
		}

		if (gap !== undefined) {
			this.#cannotReplay(gap, true);
			return undefined;
		}

		const isLast = index === this.#records.length - 1;
		const isFinal = way === 'check' || !record.reply || earlier.ending.fault?.cause === 'person';
		if ((isLast && isFinal) || !record.reply || record.unrestorable !== undefined) {
			this.#stop ??= {carries: true};
			return undefined;
		}

		try {
			const {answer, entries} = this.#stored.recall(record, here);
			this.trial.replayEntries(entries);
			this.#answered++;
			this.#reuseOnceAnswered();
			return answer;
		} catch (error) {
			this.#cannotReplay(messageOf(error), !(error instanceof LostRecord));
			return undefined;
		}
	}

	#cannotReplay(reason: string, isAgentsDoing: boolean): void {
		this.#stop ??= this.fit.isUnchanged ? {carries: true} : {misfit: reason, isAgentsDoing};
	}

	/** A fault between two requests is no result of the recorded work, since a part of that work would be left out. */
	#onFault(message: string, fail: () => void): void {
		if (this.#answered > 0 && this.#answered < this.#records.length) {
			this.#stop ??= this.#onOtherRequests(
				`${this.#fewerRequests()}: ${message.split('\n', 1)[0]!.replace(/\.$/, '')}`,
			);
		}

		if (this.#stop) {
			this.#kill.abort();
		} else {
			fail();
		}
	}

	/** The trial's own link, but that its requests are answered from the record and the subject is never called. */
	#link(): ExecutionLink {
		const {trial} = this;
		return overrideLink(trial, {
			signal: AbortSignal.any([trial.signal, this.#kill.signal]),
			requested: request => {
				this.asked.push(request);
				trial.requested(request);
			},
			recall: async here => (this.#stop ? undefined : this.#recall(here ?? {})),
			recallPart: async (file, offset) => this.#stored.readPart(file, offset),
			cannotReplay: (reason, isAgentsDoing) => {
				this.#cannotReplay(reason, isAgentsDoing);
			},
			reserve: async quote => {
				if (quote.role === 'subject') {
					this.#cannotReplay('the subject would have to be called', false);
				} else if (this.fit.way === 'check') {
					// To see any more of its requests would cost money.
					this.#stop ??= {carries: true};
				}

				if (this.#stop) {
					this.#kill.abort();
					throw trialEnded();
				}

				return trial.reserve(quote);
			},
			fail: (fault, scope) => {
				this.#onFault(fault.message, () => {
					trial.fail(fault, scope);
				});
			},
			died: (message, isCrash) => {
				this.#onFault(message, () => {
					trial.died(message, isCrash);
				});
			},
		});
	}
}
