import {hashOf} from '../../core/plan/hash.js';
import type {Cell, Task} from '../../core/plan/plan.js';
import type {RequestRecord} from '../../core/replay/record.js';
import type {TranscriptEntry} from '../../core/transcript.js';
import type {ReplayRules} from '../../runner/replay/fit.js';
import {StoredTry} from '../../runner/replay/stored-try.js';
import type {EarlierTry} from '../../store/runs/earlier-tries.js';
import {messageOf} from '../../support/input-error.js';

export type FormerTry = {earlier: EarlierTry; entries: TranscriptEntry[]; task: Task; cell: Cell};

/** `doubt` names what 0.1.0 did not record and the new score may depend on. Only the user can vouch for that. */
export type Reconstruction = Pick<EarlierTry, 'upgradedChanges'> & {requests: RequestRecord[]; doubt?: string};

export type Upgrade = NonNullable<ReplayRules['upgrade']>;

type FirstRelease = {
	/** The hash that 0.1.0 would give one of today's cells. */
	hashOfCell: (id: string) => string;
	/** It throws the reason where the try has no usable record, or is known not to fit. */
	reconstruct: (former: FormerTry) => Reconstruction;
	/** What stays in doubt however often the try has been regraded since. */
	lastingDoubt?: (former: FormerTry) => string | undefined;
};

/** 0.1.0 kept no record of requests. This makes one from a try's transcript and diff, where those are enough. */
export function upgradeWith(rules: FirstRelease): Upgrade {
	const cellHashes = new Map<string, string>();
	return (earlier, {task, cell}, {plan, conditions}) => {
		const unless = (doubt: string | undefined): string | undefined =>
			doubt === undefined || plan.replay!.trustsRecord
				? undefined
				: `trialgrid 0.1.0 did not record ${doubt}. If that cannot change the score, pass --trust-record`;
		try {
			const former = {earlier, entries: new StoredTry(earlier).entries, task, cell};
			if (earlier.ending.reused) {
				return unless(rules.lastingDoubt?.(former)) ?? earlier;
			}

			cellHashes.set(cell.id, cellHashes.get(cell.id) ?? rules.hashOfCell(cell.id));
			if (cellHashes.get(cell.id) !== earlier.cell.hash) {
				return "its cell's agent or model has changed since trialgrid 0.1.0 ran it";
			}

			if (hashOf(plan.settings.sandbox) !== hashOf(earlier.plan.settings.sandbox)) {
				return "the sandbox's settings have changed since trialgrid 0.1.0 ran it";
			}

			if (former.entries.some(entry => entry.kind === 'note' && entry.isFull)) {
				return 'its transcript was too large to keep';
			}

			const {requests, doubt, upgradedChanges} = rules.reconstruct(former);
			if (requests.some(({reply}) => reply?.text.includes('[redacted '))) {
				return 'a secret was taken out of the reply';
			}

			return (
				unless(doubt ?? rules.lastingDoubt?.(former)) ?? {
					...earlier,
					cell,
					task: {...earlier.task, givenHash: task.givenHash},
					ending: {...earlier.ending, requests},
					conditions: {...earlier.conditions, surroundings: conditions.surroundings},
					upgradedChanges,
				}
			);
		} catch (error) {
			return messageOf(error);
		}
	};
}
