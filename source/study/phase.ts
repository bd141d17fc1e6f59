import path from 'node:path';
import {runsDirectory} from '../journal/layout.js';
import {listed} from '../plan/differences.js';
import type {Overrides} from '../plan/plan.js';
import type {Study} from '../plan/study.js';
import type {RunState} from '../results/state.js';
import {spelled} from '../support/format.js';
import {InputError} from '../support/input-error.js';
import {shownPath} from '../support/paths.js';
import type {Source} from '../workers/source.js';
import {
	changesSince, frozenOf, lockFile, readLock, type Frozen, type Lock,
} from './lock.js';
import {runsOfStudy} from './run-log.js';

/** These change no result. */
const allowedWhenFrozen = new Set(['concurrency', 'sandbox', 'memoryUrl', 'pilot']);

const flagNames: Record<string, string> = {
	tasks: '--task', tags: '--tag', cells: '--cell', models: '--model', agents: '--agent', providers: '--provider', timeoutMs: '--timeout', totalUsd: '--budget', perTrialUsd: '--trial-budget', prices: '--price', gates: '--min or --max', deterministic: '--no-deterministic',
};

const remedy = 'Undo that; or amend the study with "trialgrid freeze --reason <why>"; or pass --pilot, for a run with no verdict.';

/** A study's run is a pilot until the freeze. After it, it is confirmatory, or it is refused. */
export function studyOfRun({root, plan, fileHashes}: Pick<Source, 'plan' | 'fileHashes'> & {root: string}, overrides: Overrides, resumed: RunState | undefined): Study | undefined {
	const lock = readLock(root);
	const before = resumed?.plan.study;
	if (resumed?.stop) {
		throw new InputError(`Run ${resumed.id} was ended by the stop rule "${resumed.stop.rule}", and cannot go on. Start a new run.`);
	}

	if (before?.phase === 'confirmatory' && (before.freeze !== lock?.freezes.at(-1)!.hash || overrides.pilot)) {
		throw new InputError(`Run ${resumed!.id} is confirmatory, and ${overrides.pilot ? 'cannot become a pilot' : 'its freeze is no longer in force'}. Start a new run.`);
	}

	if (lock && !plan.study) {
		throw new InputError(`${shownPath(lockFile(root))} freezes a study, but the config has no protocol. Put it back.`);
	}

	if (!lock || (resumed && before?.phase !== 'confirmatory')) {
		return resumed ? before : plan.study;
	}

	if (!overrides.pilot) {
		refuseChanges(lock, frozenOf(plan, fileHashes!()), overrides);
	}

	return {
		...plan.study!, phase: overrides.pilot ? 'pilot' : 'confirmatory', freeze: lock.freezes.at(-1)!.hash, freezes: lock.freezes, otherRuns: runsOfStudy(root),
	};
}

function refuseChanges({frozen}: Lock, now: Frozen, overrides: Overrides): void {
	const flags = Object.entries(overrides).filter(([name, value]) => value !== undefined && !allowedWhenFrozen.has(name)).map(([name]) => flagNames[name] ?? spelled(name));
	if (flags.length > 0) {
		throw new InputError(`The study is frozen, and ${flags.join(', ')} would change what it runs or how it is judged.\n${remedy}`);
	}

	const changes = changesSince(frozen, now);
	if (changes.length > 0) {
		throw new InputError(`The study has changed since it was frozen:\n${listed(changes)}\n${remedy}`);
	}
}

/** A report also lists what came after its run, where the study's folder is at hand. */
export function withLaterHistory(study: Study, id: string, runDirectory: string): Study {
	const root = path.resolve(runDirectory, '../../..');
	if (study.freeze === undefined || path.dirname(runDirectory) !== runsDirectory(root)) {
		return study;
	}

	const later = (readLock(root)?.freezes ?? []).filter(({hash, at}) => !study.freezes.some(known => known.hash === hash && known.at === at));
	const runs = new Map([...study.otherRuns, ...runsOfStudy(root)].map(run => [run.run, run]));
	runs.delete(id);
	return {...study, freezes: [...study.freezes, ...later], otherRuns: [...runs.values()]};
}
