import type {RunState} from '../core/results/state.js';
import type {Lanes} from '../models/lanes/lanes.js';
import type {Fleet} from './executor.js';

/** Counts the slots that trials hold, and says whether one more trial may start or go on. */
export class Concurrency {
	readonly #busyByCell: number[];
	#busySlots = 0;

	constructor(
		private readonly state: RunState,
		private readonly lanes: Lanes,
		private readonly fleet: Fleet | undefined,
	) {
		this.#busyByCell = state.cells.map(() => 0);
	}

	get isIdle(): boolean {
		return this.#busySlots === 0;
	}

	take(cell: number): void {
		this.#busySlots++;
		this.#busyByCell[cell]!++;
	}

	release(cell: number): void {
		this.#busySlots--;
		this.#busyByCell[cell]!--;
	}

	/** A trial that waits for an engine lends its slot, unless trials must run one at a time. */
	hasRoom(): boolean {
		const {concurrency} = this.state.plan.settings;
		const lentSlots = concurrency > 1 ? this.lanes.waitingTrials.size : 0;
		const capacity = this.fleet?.capacity ?? Number.POSITIVE_INFINITY;
		return !this.state.paused && this.#busySlots - lentSlots < concurrency && this.#busySlots < capacity;
	}

	/** A slot is lent only to other cells, so that waiting trials cannot pile up without limit. */
	mayStart(cell: number): boolean {
		const {cells, settings} = this.state.plan;
		return this.#busyByCell[cell]! < settings.concurrency && !this.lanes.isBackedUp(cells[cell]!.id);
	}

	/** A trial that has lent its slot needs one back before it goes on. */
	hasSlotFor(waitingTrial: string): boolean {
		const atWork = this.#busySlots - this.lanes.waitingTrials.size;
		return atWork < this.state.plan.settings.concurrency && (this.fleet?.hasSeatFor(waitingTrial) ?? true);
	}
}
