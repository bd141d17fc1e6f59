import os from 'node:os';
import path from 'node:path';
import {hashOf} from '../../core/plan/hash.js';
import type {Plan} from '../../core/plan/plan.js';
import {isWithin} from '../../support/paths.js';
import {withoutSecretValues} from '../../support/secrets.js';
import {digestOf, entryAt, namesIn} from '../workspace/tree.js';
import {ownCache} from './describe-setup.js';
import {real} from './system-view.js';

type Bench = {plan: Plan; root: string; sealed: string[]; environment: NodeJS.ProcessEnv};

// An opened folder may be a whole toolchain. Past the bytes a file counts by its size, and past the entries not at all.
const mostRead = {entries: 5000, bytes: 32 * 1024 * 1024};

/** A hash of what the sandbox lets an agent see besides its workspace. A secret counts only by its name. */
export function surroundingsOf(bench: Bench & {sandboxValues: Record<string, string>}): string {
	const {plan, environment, sandboxValues} = bench;
	const policy = plan.settings.sandbox;
	const values = Object.fromEntries(policy.env.map(name => [name, sandboxValues[name] ?? environment[name] ?? '']));
	const shown = withoutSecretValues(values);
	const plain = Object.entries(values).filter(([name, value]) => value !== '' && shown[name] === value);
	return hashOf([policy, plain, openedContents(bench)]);
}

/** What is in the files and folders of `sandbox.read`, as data to be hashed. */
export function openedContents({plan, root, sealed, environment}: Bench): unknown[] {
	const cache = ownCache(environment);
	return plan.settings.sandbox.read
		.flatMap(place => real(path.resolve(root, place.replace(/^~(?=\/|$)/, os.homedir()))))
		.map(place => contentsOf(place, [...sealed, ...cache.filter(folder => !isWithin(place, folder))]));
}

function contentsOf(top: string, unseen: string[]): unknown[] {
	const contents: unknown[] = [];
	let bytes = 0;
	// The loop also visits the paths that it appends.
	const files = [top];
	for (const file of files) {
		const entry = entryAt(file);
		bytes += entry.kind === 'file' ? entry.size : 0;
		const isTooLarge = entry.kind === 'file' && bytes > mostRead.bytes;
		contents.push([path.relative(top, file), isTooLarge ? entry.size : digestOf(entry)]);
		const inside = entry.kind === 'directory' && files.length < mostRead.entries ? namesIn(file) : [];
		files.push(
			...inside
				.slice(0, mostRead.entries - files.length)
				.filter(name => name !== '.bench' && name !== '__pycache__')
				.map(name => path.join(file, name))
				.filter(child => !unseen.some(hidden => isWithin(child, hidden))),
		);
	}

	return contents;
}
