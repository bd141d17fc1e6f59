import fs from 'node:fs';
import path from 'node:path';
import {TrialFault} from '../trial/fault.js';
import {writeInside} from './confined.js';
import {
	hiddenTree, overlay, protection, type Hidden,
} from './grading-tree.js';
import type {Sandboxes} from './sandboxes.js';
import {failedToStart, graderProblem} from './test-command.js';
import {
	readTree, removeTree, writeTree, type Tree,
} from './tree.js';
import type {TestRun} from './types.js';

export type Grading = {
	command: string;
	protect?: string[];
	hidden?: Hidden;
	timeoutMs: number;
	directory: string;
	workspace: string;
	/** The workspace as the author last had it alone, and what the author has written to it since. */
	authorsCopy: string | undefined;
	authorsWrites: Map<string, string | Uint8Array>;
	sandboxes: Sandboxes;
	hasNamespaces: boolean;
};

/** Runs the author's tests on the agent's code. Throws a fault where they cannot start, whatever that code is. */
export async function grade(grading: Grading): Promise<TestRun> {
	const {command, authorsWrites} = grading;
	const written = fs.mkdtempSync(path.join(grading.directory, 'written-'));
	for (const [file, content] of authorsWrites) {
		writeInside(written, file, content);
	}

	const original = overlay(readTree(grading.authorsCopy), readTree(written));
	const hidden = hiddenTree(grading.hidden, command, original);
	const authors = overlay(original, hidden);
	const isProtected = protection(command, grading.protect, authors);
	const isAuthors = (file: string): boolean => hidden.has(file) || isProtected(file);
	const files = overlay(
		new Map([...readTree(grading.workspace)].filter(([file]) => !isProtected(file))),
		new Map([...authors].filter(([file]) => isAuthors(file))),
	);

	const problem = graderProblem(command, files, authors, isAuthors);
	if (problem) {
		throw cannotStart(command, problem);
	}

	const run = await runOnCopy(files, grading);
	// The agent's code can fail in the same way on purpose, so the author's own files have the last word.
	if (!run.passed && failedToStart(command, run)) {
		const control = await runOnCopy(authors, grading);
		if (!control.passed && failedToStart(command, control)) {
			throw cannotStart(command, control.output.trim().slice(-1000));
		}
	}

	return run;
}

function cannotStart(command: string, reason: string): TrialFault {
	return new TrialFault({kind: 'process', cause: 'harness', message: `The tests (${command}) cannot start: ${reason}`});
}

async function runOnCopy(files: Tree, {command, timeoutMs, directory, workspace, sandboxes, hasNamespaces}: Grading): Promise<TestRun> {
	const home = fs.mkdtempSync(path.join(directory, 'grading-'));
	const copy = path.join(home, 'workspace');
	writeTree(files, copy);
	// At the workspace's own path where that is possible: virtual environments and build caches remember it.
	const cwd = hasNamespaces ? workspace : copy;
	const sandbox = await sandboxes.open(path.basename(home), cwd, [{path: cwd, mode: 'write', source: copy}]);
	try {
		const {exitCode, stdout, timedOut} = await sandbox.exec(command, {
			timeoutMs, merge: true, outputBytes: 64_000, env: {CI: 'true'},
		});
		return {
			passed: exitCode === 0 && !timedOut, exitCode, output: stdout, timedOut,
		};
	} finally {
		await sandbox.close();
		removeTree(home);
	}
}
