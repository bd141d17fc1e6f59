import path from 'node:path';
import picomatch from 'picomatch';
import {isPartOfGrader, wordsOfTestCommand} from './test-command.js';
import {readTree, type Tree} from './tree.js';

const defaultProtected = [
	'{test,tests,spec}/**',
	'**/__{tests,snapshots}__/**',
	'**/*.{test,spec}.*',
	'**/{test_*.py,*_test.py,*_test.go,conftest.py}',
	'{package.json,test.js,pytest.ini,tox.ini,.mocharc*}',
	'{ava,jest,vitest}.config.*',
];

// Either can make `npm test` succeed without running a test.
const alwaysProtected = ['.npmrc', 'node_modules/**'];

export type Hidden = {from: string; to?: string};

/** Says which paths are the author's: whatever the agent did to them, or added among them, is undone. */
export function protection(command: string, protect: string[] | undefined, authors: Tree): (file: string) => boolean {
	const globs = [...protect ?? defaultProtected, ...alwaysProtected];
	// A folder's name stands for all that is in it.
	const matcher = (patterns: string[]): ((file: string) => boolean) => picomatch(patterns.map(glob => glob.replaceAll(/^\.\/|\/$/g, '')).flatMap(glob => [glob, `${glob}/**`]), {dot: true});
	const isListed = matcher(globs.filter(glob => !glob.startsWith('!')));
	const isReleased = matcher(globs.filter(glob => glob.startsWith('!')).map(glob => glob.slice(1)));
	const named = new Set(wordsOfTestCommand(command, authors).filter(word => isPartOfGrader(word)));
	// The Makefile is the test script of `make test`.
	if (/^\s*make\b/.test(command)) {
		named.add('Makefile');
	}

	return file => (isListed(file) || named.has(file)) && !isReleased(file);
}

/**
The hidden folder mirrors the workspace. Loose files in it go into the workspace's test folder, where a test runner
will find them, unless the command names them or they replace a file at the top.
*/
export function hiddenTree(hidden: Hidden | undefined, command: string, authors: Tree): Tree {
	const testFolder = ['test', 'tests', 'spec'].find(name => authors.get(name)?.kind === 'directory') ?? '';
	const named = new Set(wordsOfTestCommand(command, authors).map(word => word.split('/')[0]));
	const folderFor = (top: string): string => hidden?.to ?? (authors.has(top) || named.has(top) ? '' : testFolder);
	return new Map([...readTree(hidden?.from)].map(([file, entry]) => [path.join(folderFor(file.split('/')[0]!), file), entry]));
}

/** Lays one tree over another. Nothing of the lower one, such as a symlink, can stand in the way of the upper. */
export function overlay(lower: Tree, upper: Tree): Tree {
	const upperFolders = new Set([...upper].flatMap(([file, {kind}]) => kind === 'directory' ? [file, ...parentsOf(file)] : parentsOf(file)));
	const isUpperFile = (file: string): boolean => upper.has(file) && !upperFolders.has(file);
	const kept = [...lower].filter(([file]) => !upperFolders.has(file) && ![file, ...parentsOf(file)].some(name => isUpperFile(name)));
	return new Map([...kept, ...upper]);
}

function parentsOf(file: string): string[] {
	const parent = path.dirname(file);
	return parent === '.' ? [] : [parent, ...parentsOf(parent)];
}
