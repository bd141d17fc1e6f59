import type {Attachment, Fault, Notes, TestResults} from '../core/events.js';
import type {AgentAnswer, AgentRequest} from '../core/replay/record.js';
import type {TranscriptEntry, TranscriptPage} from '../core/transcript.js';
import type {TranscriptWriter} from '../store/journal/transcript.js';
import type {EarlierTry} from '../store/runs/earlier-tries.js';
import type {Bank} from '../models/money/bank.js';
import {TrialAccount} from '../models/money/trial-account.js';
import type {Observation} from '../core/plan/measures.js';
import type {Sign} from '../core/plan/study-rules.js';
import {isOutsider} from '../core/plan/subjects.js';
import type {Activity, Doing} from '../core/results/feed.js';
import {clip} from '../support/clip.js';
import {redact, redactExcerpt, redactText, type Secrets} from '../support/secrets.js';
import type {FaultScope, Grant, HoldReason, Quote, Settlement} from '../core/trial/link.js';
import {faultAt, stageOnEntering, type Phase, type Stage} from '../core/trial/phases.js';
import {ActivityTracker} from './activity-tracker.js';
import {TrialClock} from './clock.js';
import type {Assignment, ExecutionLink} from './executor.js';
import {PhaseTimer} from './phase-timer.js';
import {takenOver} from './replay/taken-over.js';
import {RequestLog} from './request-log.js';
import {TrialResults} from './trial-results.js';
import {timeoutFault} from './timeout-fault.js';

/** What a trial needs from its run. */
type RunServices = {
	transcript: TranscriptWriter;
	readTranscript: (from: number) => TranscriptPage;
	bank: Bank;
	secrets: Secrets;
	evidenceSignal: AbortSignal;
	onActivity: () => void;
	onDiskError: (error: unknown) => void;
	/** Something that a study's stop rule may be waiting for. */
	onSign: (sign: Sign) => void;
	/** The fault would befall every other trial of this cell, or of the run. */
	onWiderFault: (scope: 'cell' | 'run', message: string) => void;
};

/** The runner's end of one try: its clock, money and transcript. Once it has ended, nothing can add to it. */
export class RunningTrial implements ExecutionLink {
	readonly id: string;
	readonly clock: TrialClock;
	stage: Stage = 'setup';
	taskFault: Fault | undefined;
	/** Its requests are being answered from an earlier run's record. */
	isReplaying = false;

	readonly #ending = new AbortController();
	readonly #account: TrialAccount;
	readonly #transcript: TranscriptWriter;
	readonly #requests: RequestLog;
	readonly #tracker: ActivityTracker;
	readonly #isOutsider: boolean;
	#phaseTimer: PhaseTimer;
	#results = new TrialResults();
	#takenOver: ReturnType<typeof takenOver> | undefined;
	#startedAt = performance.now();
	#phase: Phase = 'setup';
	#secrets: Secrets;
	#hasEnded = false;
	/** This is set while the trial waits to hear that its agent's time is up. */
	#timeWatcher: {graceMs: number; answer: (isUp: boolean) => void} | undefined;
	/** An outside agent that the meter never saw may have spent in some other way. */
	#hasSeenAgent: boolean;

	constructor(
		{id, timeoutMs, cell}: Assignment,
		private readonly host: RunServices,
	) {
		this.id = id;
		this.#secrets = host.secrets;
		this.#isOutsider = isOutsider(cell);
		this.#hasSeenAgent = !this.#isOutsider;
		this.#transcript = host.transcript;
		this.#requests = new RequestLog(host.transcript);
		this.clock = new TrialClock(timeoutMs, () => {
			this.#onTimeout(timeoutMs);
		});
		this.#phaseTimer = new PhaseTimer(this.clock);
		this.#tracker = new ActivityTracker(this.clock);
		this.#account = new TrialAccount(host.bank, {
			id,
			cell: cell.id,
			record: entry => {
				this.#write(entry);
			},
			fail: (fault, scope) => {
				this.fail(fault, scope);
			},
			doing: doing => {
				this.doing(doing);
			},
			clock: this.clock,
		});
	}

	get activity(): Activity {
		return this.#tracker.activity;
	}

	/** Fires on a fault: the trial's processes must die. */
	get signal(): AbortSignal {
		return this.#ending.signal;
	}

	get evidenceSignal(): AbortSignal {
		return this.host.evidenceSignal;
	}

	/** Every change of phase comes here, from whichever process runs the trial. */
	enter(phase: Phase, previousMs?: number): void {
		if (phase === 'setup' && !this.#hasEnded) {
			// Waiting for a worker to start is not the trial's time.
			this.#startedAt = this.clock.hasStarted ? this.#startedAt : performance.now();
			this.clock.start();
		}

		this.#noteSilence();
		this.#phase = phase;
		this.clock.enter(phase);
		this.#tracker.endSilence();
		const wasSettingUp = this.stage === 'setup';
		this.stage = stageOnEntering(phase, this.stage);
		this.#phaseTimer.enter(phase, previousMs);
		if (phase === 'grade' && this.#timeWatcher) {
			this.#timeWatcher.answer(false);
			this.#timeWatcher = undefined;
			this.clock.release('drain');
		}

		if (phase === 'setup') {
			this.doing({kind: 'working', text: 'setting up'});
		} else if (phase === 'act' || (phase === 'grade' && wasSettingUp)) {
			this.doing({kind: 'working', text: 'running the test'});
		}
	}

	record(entry: TranscriptEntry): void {
		if (!this.#hasEnded) {
			if (entry.kind === 'tool' && entry.failed) {
				this.#results.toolErrors++;
			}

			this.#write(entry);
		}
	}

	async transcript(from: number): Promise<TranscriptPage & {isOutsider: boolean}> {
		this.#onDisk(() => {
			this.#transcript.flush();
		});
		return {...this.host.readTranscript(from), isOutsider: this.#isOutsider};
	}

	doing(doing: Doing): void {
		if (doing.flag) {
			this.#results.flags.add('no-model-call');
		}

		this.#tracker.doing(doing, this.#secrets);
		this.#touch();
	}

	streamed(call: number, text: string): void {
		this.#account.streamed(call, text);
		this.#touch();
	}

	observed(name: string, value: Observation): void {
		if (!this.#hasEnded) {
			this.#requests.noteAuthorsCall();
			this.#results.observations[name] = redact(value, this.#secrets);
			this.host.onSign({measure: name, value});
		}
	}

	attached(attachment: Attachment): void {
		if (!this.#hasEnded) {
			this.#requests.noteAuthorsCall();
			this.#results.attachments.push(attachment);
		}
	}

	noted(notes: Notes): void {
		if ((notes.evidence ?? notes.failureClass) !== undefined) {
			this.#requests.noteAuthorsCall();
		}

		this.#results.note(redact(notes, this.#secrets));
	}

	requested(request: AgentRequest): void {
		if (!this.#hasEnded) {
			this.#requests.begin(request);
		}
	}

	answered(answer: AgentAnswer): void {
		if (!this.#hasEnded) {
			this.#onDisk(() => {
				this.#requests.end(answer, this.#secrets);
			});
		}
	}

	/** A replay gives the trial a link of its own, which has the record. */
	async recall(): Promise<undefined> {
		return undefined;
	}

	async recallPart(): Promise<string> {
		return '';
	}

	cannotReplay(reason: string): void {
		this.fail({kind: 'unfit', cause: 'harness', message: reason});
	}

	/** Adds an earlier try's entries to the transcript. */
	replayEntries(entries: TranscriptEntry[]): void {
		if (this.#hasEnded) {
			return;
		}

		for (const entry of entries) {
			this.#write(entry);
		}
	}

	/** The agent's work, with its cost and time, is that of this earlier try. The grading is the trial's own. */
	reuse(earlier: EarlierTry): void {
		this.#takenOver = takenOver(earlier, 'work');
	}

	/** Ends the trial as an earlier try ended. What a task observed before it changed does not carry over. */
	carryOver(earlier: EarlierTry, entries: TranscriptEntry[], isUnchanged: boolean): void {
		this.startAgain();
		this.replayEntries(entries);
		this.#takenOver = takenOver(earlier, isUnchanged ? 'all' : 'fault');
		const {fault, observations} = earlier.ending;
		this.end(fault);
		for (const [measure, value] of Object.entries(isUnchanged ? observations : {})) {
			this.host.onSign({measure, value});
		}

		if (fault) {
			this.host.onSign({fault});
		}
	}

	/** Forgets all of a replay that did not fit, but for what its judges were paid. */
	startAgain(): void {
		this.clock.stop();
		this.isReplaying = false;
		this.stage = 'setup';
		this.#phase = 'setup';
		this.#phaseTimer = new PhaseTimer(this.clock);
		this.#results = new TrialResults();
		this.#takenOver = undefined;
		this.#requests.records = [];
		this.#onDisk(() => {
			this.#transcript.clear();
		});
	}

	hide(secrets: Secrets): void {
		this.#secrets = [...this.#secrets, ...secrets];
	}

	tested(results: TestResults): void {
		this.#results.tests = redact(results, this.#secrets);
	}

	holdClock(reason: HoldReason, milliseconds: number): void {
		if (!this.#hasEnded) {
			this.clock.hold(reason, milliseconds);
		}
	}

	releaseClock(reason: HoldReason): void {
		this.clock.release(reason);
	}

	async untilTimeIsUp(graceMs: number): Promise<boolean> {
		return new Promise(answer => {
			this.#timeWatcher = {graceMs, answer};
		});
	}

	get wasGivenUpOn(): boolean {
		return this.#account.wasGivenUpOn;
	}

	withdraw(ticket: number): void {
		this.#account.withdraw(ticket);
	}

	async reserve(quote: Quote): Promise<Grant> {
		this.#hasSeenAgent ||= quote.role === 'subject';
		const grant = await this.#account.reserve(quote);
		this.doing({kind: 'model', text: `waiting for ${quote.engine.model}`});
		return grant;
	}

	async settle(call: number, settlement: Settlement): Promise<void> {
		for (const toolCall of settlement.reply?.toolCalls ?? []) {
			this.#tracker.calledTool(toolCall, this.#secrets);
			if (this.#tracker.isLooping) {
				this.#results.flags.add('looping');
			}
		}

		this.#account.settle(call, settlement);
		this.doing({kind: 'working', text: 'working'});
	}

	died(message: string, isCrash: boolean): void {
		this.fail(isCrash ? {kind: 'process', cause: 'harness', message} : faultAt(this.stage, 'process', message));
	}

	fail(fault: Fault, scope?: FaultScope): void {
		if (this.#hasEnded) {
			return;
		}

		const message = clip(redactText(fault.message, this.#secrets), 4000);
		this.#ending.abort();
		this.end({...fault, message});
		// A lost machine says nothing of the subject.
		if (fault.code !== 'worker-lost') {
			this.host.onSign({fault});
		}

		if (scope === 'task') {
			this.taskFault = fault;
		} else if (scope) {
			this.host.onWiderFault(scope, message);
		}
	}

	end(fault?: Fault): void {
		if (this.#hasEnded) {
			return;
		}

		this.#hasEnded = true;
		this.#timeWatcher?.answer(false);
		this.#noteSilence();
		this.clock.stop();
		this.#account.close();
		this.#onDisk(() => {
			this.#transcript.close();
		});
		if (!this.#hasSeenAgent && !this.isReplaying && this.stage === 'acted' && fault?.kind !== 'boot') {
			this.host.bank.emit({type: 'agent-unseen', trial: this.id});
		}

		const phases = this.#phaseTimer.read();
		// A replay that ended part of the way has none of the cost, so it must not pass for a record.
		const requests = this.isReplaying && !this.#takenOver ? [] : this.#requests.records;
		this.host.bank.emit({
			type: 'trial-ended',
			trial: this.id,
			fault,
			...this.#results.forEnding(),
			durationMs: Math.round(performance.now() - this.#startedAt),
			waitedMs: Math.round(this.clock.heldMs.waiting + this.#phaseTimer.sleptMs),
			phases,
			requests: requests.length > 0 ? requests : undefined,
			...this.#takenOver,
		});
	}

	#onTimeout(timeoutMs: number): void {
		const fault = timeoutFault(timeoutMs, {
			stage: this.stage,
			phase: this.#phase,
			doing: this.activity.doing,
			silentMs: this.#tracker.silentMs,
		});
		const watcher = this.#timeWatcher;
		if (!watcher?.graceMs || this.#phase !== 'act' || fault.cause !== 'subject') {
			this.fail(fault);
			return;
		}

		// An agent that has not stopped when the grace is over ends its trial after all.
		this.#timeWatcher = {...watcher, graceMs: 0};
		this.clock.hold('drain', watcher.graceMs);
		watcher.answer(true);
	}

	/** Entries that come together are written together, and after the call that follows them has been sent. */
	#write(entry: TranscriptEntry): void {
		if (!this.#transcript.hasUnwritten) {
			setImmediate(() => {
				this.#onDisk(() => {
					this.#transcript.flush();
				});
			});
		}

		this.#onDisk(() => {
			// A reply that broke off may end in the middle of a secret.
			const isCut = entry.kind === 'assistant' && entry.outcome === 'cut-off';
			const whole = isCut ? {...entry, text: redactExcerpt(entry.text, this.#secrets)} : entry;
			this.#transcript.append(redact(whole, this.#secrets));
		});
	}

	#onDisk(write: () => void): void {
		try {
			write();
		} catch (error) {
			this.host.onDiskError(error);
		}
	}

	#noteSilence(): void {
		if (this.#phase === 'act' && this.#tracker.isSilent) {
			this.#results.flags.add('silent');
		}
	}

	#touch(): void {
		this.#noteSilence();
		this.#tracker.heard(this.#account.inFlight(), this.#secrets);
		this.host.onActivity();
	}
}
