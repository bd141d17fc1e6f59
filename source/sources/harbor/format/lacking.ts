import {stripVTControlCharacters} from 'node:util';

// How Python, Node.js, R, shells and the dynamic loader say that they lack something.
const lackSigns = [
	/No module named '?([\w-]+)/g,
	/Cannot find (?:module|package) '([\w@][^']*)'/g,
	/there is no package called .([\w.]+)/g,
	/([\w.+-]{1,100}): (?:command )?not found$/gm,
	/FileNotFoundError: \[Errno 2] No such file or directory: '([\w-]+)'/g,
	/([\w.+-]{1,100}): cannot open shared object file/g,
];
// A test that pytest skips for want of a library does not fail, so this can raise a reward.
const skipSign = /could not import '([\w-]+)/g;
const failedDownloadSigns = [
	/No matching distribution found|Could not find a version that satisfies/,
	/Unable to locate package|Failed to (?:fetch|download):? \S|^curl: \(\d+\)|^npm (?:ERR!|error) network/,
	// This is how Git, Wget, Python and Node.js say that they are offline.
	/Could not resolve host|^wget: unable to resolve|\[Errno -[23]] (?:Temporary failure|Name or service)/,
	/getaddrinfo (?:ENOTFOUND|EAI_AGAIN)/,
];
// What a grader asks of its own container is a test of the agent's service.
const ownAddress = /localhost|127\.0\.0\.1/;

/** The libraries and commands that a grader's output says were missing, where that may have changed its reward. */
export function lackingIn(output: string, isFullReward: boolean): string[] {
	const plain = stripVTControlCharacters(output);
	const signs = isFullReward ? [skipSign] : [skipSign, ...lackSigns];
	return [...new Set(signs.flatMap(sign => [...plain.matchAll(sign)].map(([, name]) => name!)))];
}

export function showsFailedDownload(output: string): boolean {
	const lines = stripVTControlCharacters(output).split(/[\r\n]/);
	return lines.some(line => failedDownloadSigns.some(sign => sign.test(line)) && !ownAddress.test(line));
}

// This only chooses how much proof a reward needs. It decides alone where a task has no solution that runs.
const installer = /^[^#]*\b(?:install|uvx|uv (?:add|run|sync)|npx|npm ci|apk add|wget|curl\b.*https:)/;

/** The words of a script's commands that install or download, in lower case. */
export function installWordsOf(script: string): string[] {
	const commands = script
		.replaceAll(/^[\t ]*#.*|\\\r?\n/gm, ' ')
		.split(/[\n;&|]/)
		.filter(command => installer.test(command));
	return [...new Set(wordsOf(commands.join(' ')))];
}

/** Do those words name a library? Debian's `python3-yaml` names `yaml`. */
export function isAmong(name: string, installWords: string[]): boolean {
	const words = wordsOf(name);
	return words.length > 0 && words.every(word => installWords.includes(word));
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+/g) ?? [];
