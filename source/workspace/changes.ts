import {
	digestOf, isExecutable, readTree, type Entry, type Tree,
} from './tree.js';

export type Change = {path: string; before?: Entry; after?: Entry};

/** By content, since times can be forged. Git's own folder is left out: even `git status` rewrites it. */
export function findChanges(baseline: string | undefined, workspace: string): Change[] {
	const before = filesOf(baseline);
	const after = filesOf(workspace);
	return [...new Set([...before.keys(), ...after.keys()])].toSorted()
		.map(path => ({path, before: before.get(path), after: after.get(path)}))
		.filter(change => !isSame(change));
}

function filesOf(root: string | undefined): Tree {
	const tree = readTree(root, relative => relative === '.git' || relative.endsWith('/.git'));
	return new Map([...tree].filter(([, {kind}]) => kind !== 'directory'));
}

function isSame({before, after}: Change): boolean {
	if (!before || before.kind !== after?.kind || before.size !== after.size || isExecutable(before) !== isExecutable(after)) {
		return false;
	}

	try {
		return digestOf(before) === digestOf(after);
	} catch {
		// Removed just now, by a process that is still at work.
		return false;
	}
}
