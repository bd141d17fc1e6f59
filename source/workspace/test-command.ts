import fs from 'node:fs';
import path from 'node:path';
import {parse} from 'shell-quote';
import {readText} from '../support/read-text.js';
import type {Tree} from './tree.js';

const testLikeName = /(?:^|[/_.-])(?:tests?|specs?|checks?|grade|grader|verify|expected)(?:$|[/_.-])/i;
const scriptExtension = /\.(?:sh|bash|[cm]?[jt]s|py|rb|pl)$/;
const runsPackageScript = /\b(?:npm|pnpm|yarn)\s+(?:-\S+\s+)*(?:run(?:-script)?\s+([\w:.-]+)|(test|t)\b)/;

function wordsOf(command: string): string[] {
	return parse(command).filter(word => typeof word === 'string').map(word => path.normalize(word).replace(/\/$/, ''));
}

/** The package.json script that a command runs: its name, and its text if it has one. */
export function packageScriptOf(command: string, authors: Tree): {name: string; text?: string} | undefined {
	const match = runsPackageScript.exec(command);
	if (!match || /\bcd\s|--prefix|--workspace/.test(command)) {
		return;
	}

	const name = match[1] ?? 'test';
	try {
		return {name, text: (JSON.parse(readText(authors.get('package.json')!.file)) as {scripts: Record<string, string>}).scripts[name]};
	} catch {
		return {name};
	}
}

/** Every word that could be a path, in the command and in the package.json script that it runs. */
export function wordsOfTestCommand(command: string, authors: Tree): string[] {
	return [...wordsOf(command), ...wordsOf(packageScriptOf(command, authors)?.text ?? '')];
}

/** Named like a test or its runner. A command may also name the code under test, which must stay as the agent left it. */
export const isPartOfGrader = (word: string): boolean => testLikeName.test(word);

/** What can be seen to be wrong with a grader before it runs. `files` is all that it will have. */
export function graderProblem(command: string, files: Tree, authors: Tree, isAuthors: (file: string) => boolean): string | undefined {
	const script = packageScriptOf(command, authors);
	if (script && script.text === undefined && isAuthors('package.json')) {
		return `the workspace has no package.json with a "${script.name}" script. Add one, or set workspace.tests.command.`;
	}

	for (const word of wordsOfTestCommand(command, authors).filter(candidate => isAuthors(candidate))) {
		const entry = files.get(word);
		const isPlainPath = /^[\w./-]+$/.test(word) && !path.isAbsolute(word) && !/\b(?:cd|build|tsc|make)\b/.test(`${command} ${script?.text}`);
		if (!entry && isPlainPath && scriptExtension.test(word)) {
			return `there is no ${word}.`;
		}

		if (entry?.kind === 'file' && hasFatalLineEndings(word, entry.file)) {
			return `${word} has Windows (CRLF) line endings, which a shell cannot run. Save it with LF.`;
		}
	}

	return undefined;
}

function hasFatalLineEndings(name: string, file: string): boolean {
	const text = fs.readFileSync(file, 'latin1');
	return text.includes('\r\n') && (/\.(?:sh|bash)$/.test(name) || /^#!.*\b(?:ba|da|z)?sh\b/.test(text));
}

/** Did a program that the tests need fail to start? A missing file that the agent was to write does not count. */
export function failedToStart(command: string, {exitCode, output}: {exitCode: number; output: string}): boolean {
	if (/^\S*python[\d.]*: No module named /m.test(output)) {
		return true;
	}

	const missing = /(\S+): (?:(?:command )?not found|No such file or directory|Permission denied)\s*$/m.exec(output)?.[1] ?? '';
	const isAgentsToWrite = missing.includes('/') && !path.isAbsolute(missing) && !(wordsOf(command).includes(path.normalize(missing)) && isPartOfGrader(missing));
	return (exitCode === 126 || exitCode === 127) && !isAgentsToWrite;
}
