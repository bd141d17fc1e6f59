import {setMaxListeners} from 'node:events';
import type {Command, NewEvent, RunEvent} from '../core/events.js';
import {transcriptFile, tryDirectory} from '../store/journal/layout.js';
import {TryFiles} from '../store/runs/try-files.js';
import {TranscriptWriter} from '../store/journal/transcript.js';
import type {JournalWriter} from '../store/journal/writer.js';
import {Lanes} from '../models/lanes/lanes.js';
import {followEarlierHolds} from '../models/money/earlier-holds.js';
import {Ledger} from '../models/money/ledger.js';
import type {PriceBook} from '../models/money/price-book.js';
import type {Bank} from '../models/money/bank.js';
import {passes} from '../core/plan/measures.js';
import type {Plan} from '../core/plan/plan.js';
import {stopRuleMetBy, type Sign} from '../core/plan/study-rules.js';
import {trialId, type Slot} from '../core/plan/trial-id.js';
import {hasNoRival} from '../core/race/standings.js';
import {RunListeners} from '../core/results/run-listeners.js';
import type {Activity, FleetView, RunFeed} from '../core/results/feed.js';
import {signOfLifeMs} from '../core/results/holds.js';
import {reduce} from '../core/results/reducer.js';
import {refusalOf} from '../core/results/refusal.js';
import {abortedByHand, isNeeded, trialAt, type RunState, type Try} from '../core/results/state.js';
import {removeTree} from '../support/disk.js';
import {messageOf} from '../support/input-error.js';
import type {Secrets} from '../support/secrets.js';
import {Concurrency} from './concurrency.js';
import {endingOf, type Ending} from './ending.js';
import {lostEvidence, type Assignment, type EndedTrial, type Executor, type Fleet} from './executor.js';
import {GiveUps} from './give-ups.js';
import {Referee} from './referee.js';
import {RunningTrial} from './running-trial.js';
import {Schedule} from './schedule.js';

type RunOptions = {
	directory: string;
	/** The state so far, which includes the event that starts or resumes the run. */
	state: RunState;
	/** The state's plan, before secrets were taken out of it. */
	plan: Plan;
	journal: JournalWriter;
	executor: Executor;
	fleet?: Fleet;
	/** In a run that draws on earlier ones, this takes each trial, and hands it to the executor if need be. */
	replay?: (assignment: Assignment, trial: RunningTrial) => Promise<EndedTrial>;
	/** Names a frozen input that has changed. It is asked when the run ends. */
	changedInput?: () => string | undefined;
	prices: PriceBook;
	/** How long a failing engine is waited for. */
	patienceMs: number;
	secrets: Secrets;
};

// The trial that met a stop rule may run on for this long.
const stopRuleGraceMs = 2000;
// After an interrupt, diffs get this long. An ordinary one needs far less.
const evidenceGraceMs = 3000;

/** The dispatcher: commands and trials' news come in, and events go out, to the journal first. */
export class Run implements RunFeed {
	readonly directory: string;
	readonly state: RunState;
	readonly activity = new Map<string, Activity>();
	readonly #listeners = new RunListeners();
	readonly #trials = new Map<string, RunningTrial>();
	readonly #evidenceCutOff = new AbortController();
	readonly #schedule: Schedule;
	readonly #referee: Referee;
	readonly #giveUps: GiveUps;
	readonly #bank: Bank;
	readonly #concurrency: Concurrency;
	#halt: Ending | undefined;
	#isJournalBroken = false;
	#finish: (() => void) | undefined;

	constructor(private readonly options: RunOptions) {
		const {directory, state, prices} = options;
		const {budget} = state.plan.settings;
		this.directory = directory;
		this.state = state;
		this.#schedule = new Schedule(state);
		this.#referee = new Referee(state, this.#schedule);
		this.#giveUps = new GiveUps(options.patienceMs);
		// Every trial that is keeping its evidence listens.
		setMaxListeners(0, this.#evidenceCutOff.signal);
		this.#bank = {
			ledger: new Ledger(budget, state.spend.knownUsd + state.spend.unsettledUsd),
			lanes: new Lanes(options.patienceMs, this.#onWaiting.bind(this)),
			prices,
			budget,
			spreads: new Map(),
			holds: new Map(),
			longestReply: model => state.longestReplies.get(model) ?? 0,
			nextCall: () => state.lastCall + 1,
			emit: event => {
				this.#emit(event);
			},
			durable: async () =>
				options.journal.durable().catch((error: unknown) => {
					this.#onDiskError(error);
				}),
		};
		this.#concurrency = new Concurrency(state, this.#bank.lanes, options.fleet);
		followEarlierHolds(state, this.#bank);
	}

	get fleet(): FleetView | undefined {
		return this.options.fleet?.view;
	}

	/** Resolves once the run has ended, for whatever reason, and every trial's processes are dead. */
	async start(): Promise<void> {
		const pulse = setInterval(this.#showSignOfLife.bind(this), signOfLifeMs / 2).unref();
		await new Promise<void>(resolve => {
			this.#finish = resolve;
			this.options.fleet?.join({
				run: this,
				emit: this.#bank.emit,
				onChange: () => {
					this.#fill();
					this.#listeners.tell();
				},
			});
			this.#fill();
		});
		clearInterval(pulse);
	}

	subscribe(listener: (event?: RunEvent) => void): () => void {
		return this.#listeners.add(listener);
	}

	send(command: Command): void {
		// This holds for a run that is already stopping too.
		if (command.type === 'interrupt') {
			this.#cutOffEvidenceSoon();
		}

		if (this.#halt ?? refusalOf(this.state, command)) {
			return;
		}

		this.#emit({type: 'command-received', command});
		if (command.type === 'abort-cell') {
			this.#onWiderFault('cell', command.cell, abortedByHand);
		}

		if (command.type === 'stop') {
			this.#haltNow({status: 'stopped', reason: 'by hand'});
		} else if (command.type === 'interrupt') {
			this.#haltNow({status: 'interrupted', reason: command.signal});
		}

		for (const {id, cell} of this.state.running.values()) {
			const trial = this.#trials.get(id);
			if (
				(command.type === 'abort' && command.trial === id) ||
				(command.type === 'abort-cell' && command.cell === cell)
			) {
				trial?.fail({kind: 'cancelled', cause: 'person', message: abortedByHand});
			} else if (command.type === 'suspend' && command.isSuspended) {
				// Else every trial would time out on waking, as if by its own fault.
				trial?.holdClock('suspended', Number.POSITIVE_INFINITY);
			} else if (command.type === 'suspend') {
				trial?.releaseClock('suspended');
			}
		}

		this.#fill();
	}

	/** A score is in the journal before its evidence is kept, so this can lose a diff but never a score. */
	#cutOffEvidenceSoon(): void {
		setTimeout(() => {
			this.#evidenceCutOff.abort(new Error('the run was interrupted first.'));
		}, evidenceGraceMs).unref();
	}

	#emit(newEvent: NewEvent): void {
		const event = Object.assign(newEvent, {at: Date.now()});
		try {
			// After a failed write the last line may be partial, and nothing may follow it.
			if (!this.#isJournalBroken) {
				this.options.journal.append(event);
			}
		} catch (error) {
			this.#isJournalBroken = true;
			this.#onDiskError(error);
		}

		reduce(this.state, event);
		this.#listeners.tell(event);
	}

	/** Nothing is spent that cannot be recorded. The microtask runs before a waiting call hears that it may go. */
	#onDiskError(error: unknown): void {
		queueMicrotask(() => {
			this.#haltNow({status: 'interrupted', reason: `the run's folder cannot be written to: ${messageOf(error)}`});
			this.#fill();
		});
	}

	#haltNow(ending: Ending, spared?: string): void {
		this.#halt ??= ending;
		for (const trial of [...this.#trials.values()].filter(({id}) => id !== spared)) {
			trial.fail({kind: 'cancelled', cause: 'harness', message: `Cut off when the run was ${ending.status}.`});
		}
	}

	/** Starts trials until every slot is busy, and ends the run when there is nothing left to wait for. */
	#fill(): void {
		const {state} = this;
		if (!this.#finish || state.status !== 'running') {
			return;
		}

		this.#takeLooks();
		this.#bank.lanes.handOutSlots(trial => this.#concurrency.hasSlotFor(trial));
		while (!this.#isClosing && this.#concurrency.hasRoom()) {
			const slot = this.#schedule.take(cell => this.#concurrency.mayStart(cell));
			if (!slot) {
				break;
			}

			this.#concurrency.take(slot.cell);
			this.#referee.busy.add(slot);
			void this.#runTrial(slot).finally(() => {
				this.#concurrency.release(slot.cell);
				this.#referee.busy.delete(slot);
				this.#fill();
			});
		}

		if (this.#concurrency.isIdle && (this.#isClosing || this.#schedule.isEmpty)) {
			this.#emit({type: 'run-ended', ...(this.#halt ?? endingOf(state, this.options.changedInput?.()))});
			this.#finish();
		}
	}

	/** A halt cuts trials off, so the looks that it leaves are for a resume to take. */
	#takeLooks(): void {
		if (this.#halt) {
			return;
		}

		this.#referee.takeLooks(event => {
			this.#emit(event);
			for (const {id} of [...this.state.running.values()].filter(trial => !isNeeded(this.state, trial))) {
				this.#trials.get(id)?.fail({kind: 'cancelled', cause: 'harness', message: 'Not needed: its race is over.'});
			}
		});
	}

	get #isClosing(): boolean {
		return this.#halt !== undefined || this.state.budgetSpent || hasNoRival(this.state);
	}

	/** A lane calls this in the middle of its work, so new trials start only afterwards. */
	#onWaiting(trial: string, isWaiting: boolean): void {
		this.options.fleet?.setWaiting(trial, isWaiting);
		queueMicrotask(() => {
			this.#fill();
		});
	}

	/** What a crash leaves held depends on how long its calls were open, which only the journal can tell. */
	#showSignOfLife(): void {
		const {openCalls, lastEventAt, plan} = this.state;
		if (plan.settings.budget.totalUsd !== undefined && openCalls.size > 0) {
			if (Date.now() - lastEventAt >= signOfLifeMs / 2) {
				this.#emit({type: 'still-running'});
			}

			void this.#bank.durable();
		}
	}

	async #runTrial(slot: Slot): Promise<void> {
		const {plan, executor, replay, secrets} = this.options;
		const id = trialId(slot);
		this.#emit({type: 'trial-started', trial: id});
		const {earlier, latest} = trialAt(this.state, slot)!;
		const tryNumber = earlier.length + 1;
		const task = plan.tasks[slot.task]!;
		const assignment = {
			id,
			task,
			cell: plan.cells[slot.cell]!,
			attempt: slot.attempt,
			timeoutMs: task.timeoutMs ?? plan.settings.timeoutMs,
			output: tryDirectory(this.directory, id, tryNumber),
		};
		const transcript = transcriptFile(this.directory, id, tryNumber);
		if (this.state.conditions.length > 1) {
			// A power cut may have taken a try off the record, and left its files.
			removeTree(assignment.output);
			removeTree(transcript);
		}

		const trial: RunningTrial = new RunningTrial(assignment, {
			transcript: new TranscriptWriter(transcript, this.directory),
			readTranscript: from => new TryFiles(this.directory, id, tryNumber).page(from),
			bank: this.#bank,
			secrets,
			evidenceSignal: this.#evidenceCutOff.signal,
			onActivity: () => {
				this.#listeners.tellOf(trial.activity);
			},
			onDiskError: error => {
				this.#onDiskError(error);
			},
			onSign: sign => {
				this.#onSign(id, sign);
			},
			onWiderFault: (scope, reason) => {
				this.#onWiderFault(scope, slot.cell, reason);
			},
		});

		this.#trials.set(id, trial);
		this.activity.set(id, trial.activity);
		const running = replay ? replay(assignment, trial) : executor.execute(assignment, trial);
		const ended = await running.catch((error: unknown) => {
			trial.died(messageOf(error), true);
		});
		trial.end();
		// A retry may have begun while this try's processes were dying.
		if (this.#trials.get(id) === trial) {
			this.#trials.delete(id);
			this.activity.delete(id);
		}

		if (ended) {
			await this.#keepEvidence(ended, trial, latest, tryNumber);
		}

		if (trial.wasGivenUpOn && this.#giveUps.callsForRedo(id, latest.fault)) {
			// Like any retry, it is refused if the fault was the subject's or the cell has stopped.
			this.send({type: 'retry', trials: [id]});
		}
	}

	async #keepEvidence(ended: EndedTrial, trial: RunningTrial, record: Try, tryNumber: number): Promise<void> {
		const startedAt = performance.now();
		const options = {retain: this.#retains(record), hasFinishedSetup: trial.stage !== 'setup'};
		const evidence = await ended.keepEvidence(options).catch(lostEvidence);
		if (evidence) {
			const durationMs = Math.round(performance.now() - startedAt);
			this.#emit({type: 'evidence-kept', trial: trial.id, try: tryNumber, evidence, durationMs});
		}
	}

	/** Only the trial that met a stop rule goes on, for a moment, to leave its evidence. */
	#onSign(id: string, sign: Sign): void {
		const rules = this.state.plan.study?.protocol.stopRules;
		// The faults that a halt gives out are its effect, and no sign of anything.
		const rule = rules && !this.#halt ? stopRuleMetBy(rules, sign) : undefined;
		if (rule) {
			const ending: Ending = {status: 'stopped', reason: `stop rule: ${rule.name}`};
			this.#emit({type: 'stop-rule-met', trial: id, rule: rule.name});
			this.#haltNow(ending, id);
			setTimeout(() => {
				this.#haltNow(ending);
			}, stopRuleGraceMs).unref();
		}
	}

	#onWiderFault(scope: 'cell' | 'run', cell: number, reason: string): void {
		if (scope === 'run' && !this.state.budgetSpent) {
			this.#emit({type: 'budget-spent'});
		} else if (scope === 'cell' && this.state.cells[cell]!.stoppedBecause === undefined) {
			this.#emit({type: 'cell-stopped', cell, reason});
		}
	}

	#retains({fault, observations}: Try): boolean {
		const {settings, measures} = this.state.plan;
		if (settings.retain !== 'failed') {
			return settings.retain === 'always';
		}

		const [score] = measures;
		return fault !== undefined || passes(score, score && observations[score.name]) === false;
	}
}
