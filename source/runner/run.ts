import type {
	Command, EventOf, Happening, RunEvent,
} from '../journal/events.js';
import {tryDirectory} from '../journal/layout.js';
import type {JournalWriter} from '../journal/writer.js';
import {Ledger} from '../money/ledger.js';
import type {PriceBook} from '../money/price-book.js';
import type {Bank} from '../money/trial-account.js';
import {passes} from '../plan/measures.js';
import type {Plan} from '../plan/plan.js';
import {trialId, type Slot} from '../plan/trial-id.js';
import type {Activity, RunFeed} from '../results/feed.js';
import {reduce} from '../results/reducer.js';
import {trialAt, type RunState, type Try} from '../results/state.js';
import {messageOf} from '../support/input-error.js';
import type {Secrets} from '../support/secrets.js';
import type {Executor} from './executor.js';
import {RunningTrial} from './running-trial.js';
import {owedTrials} from './schedule.js';

export type RunOptions = {
	directory: string;
	/** Up to and including the event that starts or resumes the run. */
	state: RunState;
	/** The state's plan, before secrets were taken out of it. */
	plan: Plan;
	journal: JournalWriter;
	executor: Executor;
	prices: PriceBook;
	secrets: Secrets;
};

type Ending = Pick<EventOf<'run-ended'>, 'status' | 'reason'>;

/** The dispatcher: commands and trials' news come in, and events go out, to the journal first. */
export class Run implements RunFeed {
	readonly directory: string;
	readonly state: RunState;
	readonly activity = new Map<string, Activity>();
	readonly #listeners = new Set<(event?: RunEvent) => void>();
	readonly #trials = new Map<string, RunningTrial>();
	readonly #owed: Generator<Slot>;
	readonly #bank: Bank;
	#busySlots = 0;
	#next: Slot | undefined;
	#halt: Ending | undefined;
	#isJournalBroken = false;
	#finish: (() => void) | undefined;

	constructor(private readonly options: RunOptions) {
		const {directory, state, prices} = options;
		const {budget} = state.plan.settings;
		this.directory = directory;
		this.state = state;
		this.#owed = owedTrials(state);
		this.#bank = {
			ledger: new Ledger(budget, state.spend.knownUsd + state.spend.unsettledUsd),
			prices,
			budget,
			nextCall: () => state.lastCall + 1,
			emit: event => {
				this.#emit(event);
			},
		};
	}

	/** Resolves once the run has ended, for whatever reason, and every trial's processes are dead. */
	async start(): Promise<void> {
		await new Promise<void>(resolve => {
			this.#finish = resolve;
			this.#fill();
		});
	}

	subscribe(listener: (event?: RunEvent) => void): () => void {
		this.#listeners.add(listener);
		return () => this.#listeners.delete(listener);
	}

	send(command: Command): void {
		if (this.state.status !== 'running' || this.#halt) {
			return;
		}

		this.#emit({type: 'command-received', command});
		if (command.type === 'abort') {
			this.#trials.get(command.trial)?.fail({kind: 'cancelled', cause: 'person', message: 'Aborted by hand.'});
		} else if (command.type === 'stop' || command.type === 'interrupt') {
			this.#haltNow(command.type === 'stop' ? {status: 'stopped', reason: 'by hand'} : {status: 'interrupted', reason: command.signal});
		}

		this.#fill();
	}

	#emit(happening: Happening): void {
		const event = {...happening, at: Date.now()};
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
		this.#tell(event);
	}

	#tell(event?: RunEvent): void {
		for (const listener of this.#listeners) {
			listener(event);
		}
	}

	/** Nothing is spent that cannot be recorded. The microtask runs before a waiting call hears that it may go. */
	#onDiskError(error: unknown): void {
		queueMicrotask(() => {
			this.#haltNow({status: 'interrupted', reason: `the run's folder cannot be written to: ${messageOf(error)}`});
			this.#fill();
		});
	}

	#haltNow(ending: Ending): void {
		this.#halt ??= ending;
		for (const trial of this.#trials.values()) {
			trial.fail({kind: 'cancelled', cause: 'harness', message: `Cut off when the run was ${ending.status}.`});
		}
	}

	/** Starts trials until every slot is busy, and ends the run when there is nothing left to wait for. */
	#fill(): void {
		const {state} = this;
		if (!this.#finish || state.status !== 'running') {
			return;
		}

		while (this.#upcoming() && !state.paused && this.#busySlots < state.plan.settings.concurrency) {
			const slot = this.#next!;
			this.#next = undefined;
			this.#busySlots++;
			void this.#runTrial(slot).finally(() => {
				this.#busySlots--;
				this.#fill();
			});
		}

		if (this.#busySlots === 0 && !this.#upcoming()) {
			this.#emit({type: 'run-ended', ...this.#ending()});
			this.#finish();
		}
	}

	#upcoming(): Slot | undefined {
		if (this.#halt ?? this.state.budgetSpent) {
			return;
		}

		for (this.#next ??= this.#owed.next().value as Slot | undefined; this.#next && this.state.cells[this.#next.cell]!.stoppedBecause !== undefined;) {
			this.#next = this.#owed.next().value as Slot | undefined;
		}

		return this.#next;
	}

	#ending(): Ending {
		if (this.#halt) {
			return this.#halt;
		}

		if (this.state.budgetSpent) {
			return {status: 'stopped', reason: 'its budget is spent'};
		}

		return this.state.cells.some(cell => cell.stoppedBecause !== undefined) ? {status: 'stopped', reason: 'a cell could not go on'} : {status: 'finished'};
	}

	async #runTrial(slot: Slot): Promise<void> {
		const {plan, executor, secrets} = this.options;
		const id = trialId(slot);
		this.#emit({type: 'trial-started', trial: id});
		const {earlier, latest} = trialAt(this.state, slot)!;
		const tryNumber = earlier.length + 1;
		const task = plan.tasks[slot.task]!;
		const assignment = {
			task, cell: plan.cells[slot.cell]!, attempt: slot.attempt, timeoutMs: task.timeoutMs ?? plan.settings.timeoutMs, output: tryDirectory(this.directory, id, tryNumber),
		};
		const trial = new RunningTrial(id, assignment, {
			bank: this.#bank,
			secrets,
			onActivity: () => {
				this.#tell();
			},
			onDiskError: error => {
				this.#onDiskError(error);
			},
			onWiderFault: (scope, reason) => {
				this.#onWiderFault(scope, slot.cell, reason);
			},
		});

		this.#trials.set(id, trial);
		this.activity.set(id, trial.activity);
		const remains = await executor.execute(assignment, trial).catch((error: unknown) => {
			trial.died(messageOf(error), true);
		});
		trial.end();
		this.#trials.delete(id);
		this.activity.delete(id);

		const evidence = await remains?.keepEvidence({retain: this.#retains(latest), hasFinishedSetup: trial.stage !== 'setup'})
			.catch((error: unknown) => ({changedFiles: 0, problem: `The diff could not be saved: ${messageOf(error)}`}));
		if (evidence) {
			this.#emit({
				type: 'evidence-kept', trial: id, try: tryNumber, evidence,
			});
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
		const {settings: {retain}, measures: [score]} = this.state.plan;
		return retain === 'always' || (retain === 'failed' && (fault !== undefined || passes(score, score && observations[score.name]) === false));
	}
}
