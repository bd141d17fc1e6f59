import fs from 'node:fs';
import path from 'node:path';
import parseJson from 'parse-json';
import * as z from 'zod';
import {objectOf} from '../engines/protocols/protocol.js';
import {lockName} from '../journal/layout.js';
import {differences} from '../plan/differences.js';
import {hashOf} from '../plan/hash.js';
import {measureSchema, type Plan} from '../plan/plan.js';
import {freezeSchema, protocolSchema} from '../plan/study.js';
import {plural} from '../support/format.js';
import {InputError, messageOf} from '../support/input-error.js';
import {shownPath} from '../support/paths.js';
import {readText} from '../support/read-text.js';
import {safeJson} from '../support/safe-text.js';
import {mistakesIn, pathText, type ConfigPath} from '../support/validation.js';
import {writeWhole} from '../support/write-whole.js';

const lockFormat = 1;
const hashes = z.record(z.string(), z.string());

/** Everything that can change a decision, the same in any folder. */
const frozenSchema = z.object({
	protocol: protocolSchema,
	measures: z.array(measureSchema),
	settings: z.record(z.string(), z.unknown()),
	cells: hashes,
	tasks: z.record(z.string(), z.object({tags: z.array(z.string()), hash: z.string()})),
	files: hashes,
});

const lockSchema = z.object({format: z.literal(lockFormat, {error: 'this trialgrid does not know the lock\'s format.'}), freezes: z.array(freezeSchema).min(1), frozen: frozenSchema});

export type Frozen = z.infer<typeof frozenSchema>;
export type Lock = Omit<z.infer<typeof lockSchema>, 'format'>;

export const lockFile = (root: string): string => path.join(root, lockName);

export function frozenOf({study, measures, tasks, cells, settings: {trials, timeoutMs, budget, prices, sandbox}}: Plan, files: Record<string, string>): Frozen {
	const frozen: Frozen = {
		protocol: study!.protocol,
		measures,
		settings: {
			attempts: trials, timeoutMs, budget, prices, sandbox,
		},
		cells: Object.fromEntries(cells.map(({id, hash}) => [id, hash])),
		tasks: Object.fromEntries(tasks.map(({id, tags, hash}) => [id, {tags, hash}])),
		files,
	};
	// As it will be read back: no `undefined`, and nothing that the schema does not know.
	return frozenSchema.parse(JSON.parse(JSON.stringify(frozen)));
}

export function readLock(root: string): Lock | undefined {
	const file = lockFile(root);
	if (!fs.existsSync(file)) {
		return;
	}

	try {
		const data: unknown = parseJson(readText(file));
		const [mistake] = mistakesIn(lockSchema, data);
		const lock = mistake ? undefined : lockSchema.parse(data);
		if (!lock || hashOf(lock.frozen) !== lock.freezes.at(-1)!.hash) {
			throw new Error(mistake?.message ?? 'It has been edited: its contents do not match its hash.');
		}

		return lock;
	} catch (error) {
		throw new InputError(`${shownPath(file)}: ${messageOf(error).split('\n')[0]}\nRestore it from version control. Only "trialgrid freeze" may write it.`);
	}
}

export function writeLock(root: string, {freezes, frozen}: Lock): void {
	writeWhole(lockFile(root), safeJson({format: lockFormat, freezes, frozen}) + '\n');
}

/** One line for each thing that is not as it was frozen, causes before what follows from them. */
export function changesSince(before: Frozen, now: Frozen): string[] {
	const hashed = (parts: Record<string, unknown>): Array<{id: string; hash: string}> => Object.entries(parts).map(([id, part]) => ({id, hash: hashOf(part)}));
	const byName = ({measures}: Frozen): Record<string, unknown> => Object.fromEntries(measures.map((measure, index) => [measure.name, [measure, index]]));
	const tasks = differences('task', hashed(before.tasks), hashed(now.tasks));
	const changedTasks = tasks.filter(line => line.endsWith(' changed'));
	return [
		...valueChanges(['protocol'], before.protocol, now.protocol),
		...valueChanges([], before.settings, now.settings),
		...differences('measure', hashed(byName(before)), hashed(byName(now))),
		...differences('file', hashed(before.files), hashed(now.files)),
		...differences('cell', hashed(before.cells), hashed(now.cells)),
		...(changedTasks.length > 3 ? [...tasks.filter(line => !line.endsWith(' changed')), `${plural(changedTasks.length, 'task')} changed`] : tasks),
	];
}

function valueChanges(at: ConfigPath, before: unknown, now: unknown): string[] {
	if (hashOf(before) === hashOf(now)) {
		return [];
	}

	if ([before, now].every(value => typeof value === 'object' && value !== null) && !(Array.isArray(before) && before.length !== (now as unknown[]).length)) {
		const [old, current] = [objectOf(before), objectOf(now)];
		return Object.keys({...old, ...current}).flatMap(key => valueChanges([...at, Array.isArray(before) ? Number(key) : key], old[key], current[key]));
	}

	const shown = (value: unknown): string => (JSON.stringify(value) ?? 'unset').slice(0, 300);
	return [`${pathText(at)} was ${shown(before)}, and is now ${shown(now)}`];
}
