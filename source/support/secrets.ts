import {unpacked, whyUnread} from './compressed.js';
import {formsOf, type Form} from './secret-forms.js';
import {SecretSearch, type Match} from './secret-search.js';

const secretName =
	/(?:key|token|secret|password|passwd|passphrase|credentials?|authorization|(?:^|_)(?:pat|pass|auth))s?(?:$|_)/i;
// These say where a secret is, which is no secret.
const locationName = /_(?:sock|file|path|dir|url)$/i;
// Shorter values are placeholders such as "x" or "dummy", and would blank out ordinary words.
const shortestSecret = 8;
// Ordinary text does not share this much with a secret by chance.
const longPiece = /[\w+/=-]{20}/;
// `clip` puts these on either side of what it leaves out.
const gapAhead = /^\n\[… \d+ \w+ left out/;
const gapBehind = 'left out …]\n';
// A word in one of these fields says what the data is, so it has to stay as it is.
const structuralFields = new Set(['type', 'kind', 'method', 'role', 'outcome', 'cause', 'code', 'provider', 'topic']);

export type Secrets = Array<{name: string; value: string}>;

/** The password in a URL, as it is written and as it is meant. */
function passwordsIn(value: string): string[] {
	const written = /^\w[\w+.-]*:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1] ?? '';
	try {
		return [...new Set([written, decodeURIComponent(written)])];
	} catch {
		return [written];
	}
}

/** The values in an environment that must never be stored or shown. */
export function findSecrets(environment: NodeJS.ProcessEnv, keyNames: string[]): Secrets {
	return Object.entries(environment)
		.flatMap(([name, given = '']) => {
			const isSecret = keyNames.includes(name) || (secretName.test(name) && !locationName.test(name));
			return (isSecret ? [given.trim()] : passwordsIn(given)).map(value => ({name, value}));
		})
		.filter(({value}) => value.length >= shortestSecret)
		.toSorted((a, b) => b.value.length - a.value.length);
}

/** Is it a few words or numbers, such as "postgres" or "dev-password1", which ordinary text may hold too? */
export function isWordLike(value: string): boolean {
	return value.length < 24 && value.split(/[-_. @!]/).every(word => /^(?:[A-Z]?[a-z]*|[A-Z]+)\d*$/.test(word));
}

/** Variables as they count in a hash: a key that is rotated changes no result. */
export function withoutSecretValues(variables: Record<string, string>): Record<string, string> {
	const secrets = findSecrets(variables, []);
	// Stored hashes depend on this text, so it does not follow changes in how records are redacted.
	const hashed = (text: string): string => {
		for (const {name, value} of secrets) {
			text = text.replaceAll(value, () => `[redacted ${name}]`);
		}

		return text;
	};

	return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, hashed(value)]));
}

/** A server's address as it may be shown or stored. */
export function withoutPassword(url: string): string {
	return url.replace(/(?<=\/\/[^/:@]*):.*@/, '@').replaceAll(/(?<=[?&])\w*password=[^&]*&?/gi, '');
}

const searches = new WeakMap<Secrets, SecretSearch>();
// A worker is sent the same few lists anew with every trial, so they are also known by their content.
const searchesByContent = new Map<string, SecretSearch>();
const mostSearches = 8;

function searchFor(secrets: Secrets): SecretSearch {
	const known = searches.get(secrets);
	if (known) {
		return known;
	}

	const key = JSON.stringify(secrets);
	const search =
		searchesByContent.get(key) ??
		new SecretSearch(secrets.flatMap(({name, value}) => [...formsOf(name, value), ...partsOf(name, value)]));
	if (searchesByContent.size >= mostSearches) {
		searchesByContent.clear();
	}

	searchesByContent.set(key, search);
	searches.set(secrets, search);
	return search;
}

/** What is still a secret by itself: the token after "Bearer", a secret field of JSON, or one line of several. */
function partsOf(name: string, value: string): Form[] {
	let parts = [value.replace(/^(?:bearer|basic|token) +/i, '')];
	if (value.startsWith('{')) {
		const fields = [...value.matchAll(/"([\w-]+)"\s*:\s*"([^"]*)"/g)];
		parts = fields.filter(([, field]) => secretName.test(field!)).map(field => field[2]!);
	}

	return parts
		.flatMap(part => part.split(/\n|\\n/))
		.map(line => line.trim())
		.filter(line => line !== value && line.length >= shortestSecret && !line.startsWith('-----'))
		.map(text => ({name, text, kind: 'part'}));
}

const isWhole = ({form, length}: Match): boolean => length === form.text.length;

/** A piece counts if it is too long for chance, or if it lies where the text was cut. */
function givesSecretAway(text: string, match: Match, hasCutEnds = false): boolean {
	const {start, end, length} = match;
	if (isWhole(match) || length < shortestSecret) {
		return isWhole(match);
	}

	const isAtEnd = hasCutEnds && (start === 0 || end === text.length);
	const isAtGap = text.endsWith(gapBehind, start) || gapAhead.test(text.slice(end, end + 50));
	// A key of several lines may agree with the line break of the gap too.
	const isInGap = text.endsWith(gapBehind, start + 1) || gapAhead.test(text.slice(end - 1, end + 50));
	return isAtEnd || isAtGap || isInGap || isTellingPiece(text.slice(start, end), match.form);
}

/** A path or an address may be the value of a variable that is named like a secret, and its parts are everywhere. */
function isTellingPiece(piece: string, {kind}: Form): boolean {
	const text = piece.replaceAll('\0', '');
	const isRandom = kind === 'wrapped' || (text.match(/\d[A-Za-z]|[a-z][A-Z]/g) ?? []).length >= 2;
	return isRandom && longPiece.test(text);
}

function secretsIn(text: string, secrets: Secrets, hasCutEnds = false): Match[] {
	if (secrets.length === 0 || text.length < shortestSecret) {
		return [];
	}

	return searchFor(secrets).matchesIn(text, match => givesSecretAway(text, match, hasCutEnds));
}

function replaceMatches(text: string, matches: Match[]): string {
	let result = '';
	let done = 0;
	for (const {form, start, end} of matches) {
		const mark = `[redacted ${form.name}]`;
		result += text.slice(done, Math.max(done, start)) + (form.kind === 'wide' ? [...mark].join('\0') : mark);
		done = end;
	}

	return result + text.slice(done);
}

/** The name of a secret that the text holds in any form. */
export function secretIn(text: string, secrets: Secrets): string | undefined {
	return secretsIn(text, secrets)[0]?.form.name;
}

export function redactText(text: string, secrets: Secrets): string {
	return replaceMatches(text, secretsIn(text, secrets));
}

/** For text that may have been cut at either end, which leaves only a piece of a secret. */
export function redactExcerpt(text: string, secrets: Secrets): string {
	return replaceMatches(text, secretsIn(text, secrets, true));
}

// Package managers fill these with others' files, among them damaged ones that are data for tests.
const installedFiles = /(?:^|\/)(?:node_modules|(?:site|dist)-packages)\/|^\/(?:usr\/(?:lib|share)|var\/\w+\/apt)\//;

/** `name` is that of a secret which a file holds. `unread` says why it could not be searched for one. */
export type Risk = {name: string} | {unread: string};

/** What keeps a compressed file or an archive from being stored. `file` is its path in the trial's world. */
export function riskInside(bytes: Buffer, secrets: Secrets, file = ''): Risk | undefined {
	try {
		for (const content of unpacked(bytes)) {
			const name = secretIn(content.toString('latin1'), secrets);
			if (name !== undefined) {
				return {name};
			}
		}
	} catch (error) {
		return installedFiles.test(file) ? undefined : {unread: whyUnread(error)};
	}

	return undefined;
}

/**
Returns the same buffer if it holds no secret. Of a compressed file that holds one, or cannot be searched, only a mark
is left. `authorsOwn` reads the file as its author wrote it: a mere piece that is there too, such as the first line that
all keys of one kind share, is left.
*/
export function redactBytes(
	bytes: Buffer,
	secrets: Secrets,
	{file, authorsOwn}: {file?: string; authorsOwn?: () => Buffer | undefined} = {},
): Buffer {
	if (secrets.length === 0) {
		return bytes;
	}

	const risk = riskInside(bytes, secrets, file);
	if (risk && 'name' in risk) {
		return Buffer.from(`[redacted ${risk.name}]`);
	}

	if (risk && !authorsOwn?.()?.equals(bytes)) {
		return Buffer.from(`[withheld: this file could not be searched for secrets, since ${risk.unread}]`);
	}

	const text = bytes.toString('latin1');
	let matches = secretsIn(text, secrets);
	const own = matches.length > 0 ? authorsOwn?.() : undefined;
	if (own && !secretsIn(own.toString('latin1'), secrets).some(match => isWhole(match) && match.form.kind !== 'part')) {
		matches = matches.filter(({start, end}) => !own.includes(bytes.subarray(start, end)));
	}

	return matches.length > 0 ? Buffer.from(replaceMatches(text, matches), 'latin1') : bytes;
}

/** Plain data with the secrets taken out of every string and key. It is the same object if it held none. */
export function redact<Data>(data: Data, secrets: Secrets): Data {
	// eslint-disable-next-line @typescript-eslint/no-unsafe-type-assertion -- Only its strings have changed.
	return secrets.length === 0 ? data : (redactValue(data, secrets) as Data);
}

function redactValue(data: unknown, secrets: Secrets): unknown {
	if (typeof data !== 'object' || data === null) {
		return typeof data === 'string' ? redactText(data, secrets) : data;
	}

	if (Array.isArray(data)) {
		const items = data.map(item => redactValue(item, secrets));
		return items.every((item, index) => Object.is(item, data[index])) ? data : items;
	}

	let hasChanged = false;
	const entries = Object.entries(data).map(([key, value]: [string, unknown]) => {
		const isStructure = structuralFields.has(key) && typeof value === 'string' && /^[a-z-]{1,16}$/.test(value);
		const redactedKey = redactText(key, secrets);
		const newKey = redactedKey === key || isWordLike(key) ? key : redactedKey;
		const newValue = isStructure ? value : redactValue(value, secrets);
		hasChanged ||= newKey !== key || !Object.is(newValue, value);
		return [newKey, newValue];
	});
	return hasChanged ? Object.fromEntries(entries) : data;
}

/** Takes secrets out of text that comes in pieces, also one that is split between them. */
export class StreamRedactor {
	#held = '';

	constructor(private readonly secrets: Secrets) {}

	/** Holds back an end that may be the start of a secret. */
	next(piece: string): string {
		const text = this.#held + piece;
		const cut = this.secrets.length > 0 ? this.#safeEnd(text) : text.length;
		this.#held = text.slice(cut);
		return redactText(text.slice(0, cut), this.secrets);
	}

	rest(): string {
		return redactText(this.#held, this.secrets);
	}

	#safeEnd(text: string): number {
		const search = searchFor(this.secrets);
		// The search cannot see a start that is this short.
		const tail = Math.max(0, text.length - 2 * shortestSecret);
		const mayBegin = (at: number): boolean => {
			const starts = [text.slice(at), text.slice(at).replaceAll(/[\r\n]/g, '')].filter(Boolean);
			return search.forms.some(form => starts.some(start => form.text.startsWith(start)));
		};

		let cut = tail;
		while (cut < text.length && !mayBegin(cut)) {
			cut++;
		}

		const isOpen = ({end}: Match): boolean => /^[\r\n\\nr]{0,6}$/.test(text.slice(end, end + 7));
		for (const match of search.matchesIn(text, found => isOpen(found) || givesSecretAway(text, found)).toReversed()) {
			if (match.end > cut || isOpen(match)) {
				cut = Math.min(cut, match.start);
			}
		}

		return cut;
	}
}
