import {safeText} from './safe-text.js';
import {redactText, secretIn, type Secrets} from './secrets.js';

export const redacted = '[redacted]';

export type Finding = {kind: string; isSecret: boolean; field: string; hint?: string};

/** `known` are the secrets of this environment. */
export type Reviewer = {known: Secrets; hidePlaces: (text: string) => string; report: (finding: Finding) => void};

// A group named `lead` is no part of the secret. In JSON, a word may begin straight after an escaped line break.
const secretPatterns: Record<string, RegExp> = {
	'a private key': /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/,
	'an API key':
		/(?<!\w(?<!\\[nrt]))(?:sk-[\w-]{20}|[spr]k_(?:live|test)_\w{16}|gh[opsur]_\w{30}|github_pat_\w{30}|glpat-[\w-]{20}|xox[abeprs]-[\w-]{10}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{35})/,
	"a registry's token": /(?<!\w(?<!\\[nrt]))(?:hf|npm)_[A-Za-z\d]{30}/,
	'a signed token': /(?<![\w-])(?:eyJ[\w-]{8,}\.){2}/,
	'an authorization header': /\b(?<lead>(?:bearer|basic) )(?=[\w.~+/-]{0,200}[\d=])[\w.~+/=-]{12}/i,
	'a password in a URL': /(?<lead>:\/\/[^\s/:@]{0,200}:)(?!\[redacted)[^\s/@]{1,200}@/,
	'a password or token':
		/(?<lead>(?:pass(?:word|wd|phrase)|secret|token|api[_-]?key)["']? ?[=:] ?["']?)(?!sha256:)(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{8}/i,
};

const personalPatterns: Record<string, RegExp> = {
	'an email address': /(?<![\w.+-])[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,5}\.[a-z]{2,24}\b/i,
	'a phone number': /(?<![\w.+-])(?:\+\d(?:[ .-]?\d){8,13}|\(\d{3}\) ?\d{3}[ .-]\d{4}|(?:\d{3}[.-]){2}\d{4})(?![\w-])/,
	'an identity number': /(?<![\w-])\d{3}-\d{2}-\d{4}(?![\w-])/,
	'a card number': /(?<![\w-])[2-6]\d{3}(?:[ -]\d{4}){3}(?![\w-])/,
	'an IP address': /(?<![\w.])(?!127\.|0\.)(?:\d{1,3}\.){3}\d{1,3}(?!\.?\w)/,
	'a home folder': /\/(?:home|Users)\/[\w.-]{1,64}/,
};

const secretName =
	'(?:pass(?:word|wd|phrase)|secret|token|api[_-]?key|private[_-]?key|credential|authorization|cookie)s?';
const secretField = new RegExp(`${secretName}$`, 'i');
const alreadyHidden = /^(?:sha256:[\da-f]{64}|\[redacted[^\]]*])$/;

const jsonString = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g;
// This is such a field in JSON that stands in a text. Its value is a string, or a list of them.
const secretJsonField = new RegExp(
	String.raw`(${secretName})("\s*:\s*)(${jsonString.source}|\[(?:\s*${jsonString.source},?)+)`,
	'gi',
);

const privateKeys = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[^]*?(?:-----END [A-Z ]{0,40}-----|$)/g;
// A pattern stops once it is sure, and the secret goes on to the end of its word.
const wholeSecrets = Object.values(secretPatterns).map(
	({source, flags}) => new RegExp(String.raw`${source}[^\s"']*`, `${flags}g`),
);

// Nothing that the review looks for is shorter.
const shortestFinding = 4;

/**
A copy of plain data that is fit to publish: no string or key of it has a private place, or what looks like a secret.
Each secret is reported, and so is each personal detail, which stays. `field` says where the data is from.
*/
export function review<Data>(data: Data, reviewer: Reviewer, field = ''): Data {
	// Every entry of a transcript has the same few keys.
	const harmlessKeys = new Set<string>();
	function reviewValue(value: unknown, path: string, key: string): unknown {
		if (typeof value !== 'object' || value === null) {
			return typeof value === 'string' ? reviewText(value, reviewer, path, key) : value;
		}

		if (Array.isArray(value)) {
			return value.map(item => reviewValue(item, path, key));
		}

		const entries = Object.entries(value).map(([name, item]) => {
			if (!harmlessKeys.has(name)) {
				const shown = reviewText(name, reviewer, path, '');
				// A key that is itself a finding must not be shown as part of a path.
				if (shown !== name || matchesIn(name, personalPatterns).length > 0) {
					return [shown, reviewValue(item, path, name)];
				}

				harmlessKeys.add(name);
			}

			return [name, reviewValue(item, [path, name].filter(Boolean).join('.'), name)];
		});
		return Object.fromEntries(entries);
	}

	// eslint-disable-next-line @typescript-eslint/no-unsafe-type-assertion -- Only its strings have changed.
	return reviewValue(data, field, '') as Data;
}

function reviewText(given: string, {known, hidePlaces, report}: Reviewer, field: string, key: string): string {
	if (given.length < shortestFinding) {
		return given;
	}

	function cleaned(text: string): string {
		const secret = firstSecret(text, known, key);
		if (!secret) {
			return hidePlaces(text);
		}

		// Nothing of a secret is shown, except for an API key's public prefix.
		const hint = secret.kind === 'an API key' ? hintOf(secret) : undefined;
		report({kind: secret.kind, isSecret: true, field, hint});
		return hidePlaces(withoutSecrets(text, known, key));
	}

	// A control character can split a secret or mark its start, so a text is read both with them and without.
	const withControls = cleaned(given);
	const plain = withControls.replaceAll(/[^\t]+/g, part => safeText(part));
	const cleanedPlain = plain === withControls ? plain : cleaned(plain);
	for (const match of matchesIn(cleanedPlain, personalPatterns)) {
		report({kind: match.kind, isSecret: false, field, hint: hintOf(match)});
	}

	return cleanedPlain === plain ? withControls : cleanedPlain;
}

/** If a secret remains, all of the text goes. */
function withoutSecrets(text: string, known: Secrets, key: string): string {
	let rest = withoutSecretFields(redactText(text, known)).replaceAll(privateKeys, redacted);
	for (const pattern of wholeSecrets) {
		rest = rest.replaceAll(pattern, pattern.source.includes('?<lead>') ? `$<lead>${redacted}` : redacted);
	}

	return firstSecret(rest, known, key) ? redacted : rest;
}

function withoutSecretFields(text: string): string {
	return text.replaceAll(secretJsonField, (_, key: string, colon: string, values: string) => {
		const hide = (quoted: string): string => (isSecretByField(quoted.slice(1, -1), key) ? `"${redacted}"` : quoted);
		return key + colon + values.replaceAll(jsonString, quoted => hide(quoted));
	});
}

type Match = {kind: string; text: string};

const hintOf = ({text}: Match): string => `${text.slice(0, 3)}…`;

function matchesIn(text: string, patterns: Record<string, RegExp>): Match[] {
	const matches: Match[] = [];
	for (const kind of Object.keys(patterns)) {
		const match = patterns[kind]!.exec(text);
		if (match) {
			matches.push({kind, text: match[0]});
		}
	}

	return matches;
}

function firstSecret(text: string, known: Secrets, key: string): Match | undefined {
	const name = secretIn(text, known);
	if (name !== undefined) {
		return {kind: `the value of ${name}`, text};
	}

	const [match] = matchesIn(text, secretPatterns);
	if (match) {
		return match;
	}

	const isNamed = isSecretByField(text, key) || withoutSecretFields(text) !== text;
	return isNamed ? {kind: "a secret, by its field's name", text} : undefined;
}

function isSecretByField(text: string, key: string): boolean {
	if (!secretField.test(key) || text.length < 8 || alreadyHidden.test(text)) {
		return false;
	}

	// Plain words in such a field, as "not allowed", are a result and no secret, unless they are a password.
	return /pass(?:word|wd|phrase)s?$/i.test(key) || !/^[a-z ]+$/.test(text);
}
