const secretName = /(?:key|token|secret|password|passwd|passphrase|credentials?|authorization|(?:^|_)(?:pat|pass|auth))s?(?:$|_)/i;
// These say where a secret is, which is no secret.
const locationName = /_(?:sock|file|path|dir|url)$/i;
// Shorter values are placeholders such as "x" or "dummy", and would blank out ordinary words.
const shortestSecret = 8;

export type Secrets = Array<{name: string; value: string}>;

/** The values in an environment that must never be stored or shown. */
export function findSecrets(environment: NodeJS.ProcessEnv, keyNames: string[]): Secrets {
	const isSecret = (name: string): boolean => keyNames.includes(name) || (secretName.test(name) && !locationName.test(name));
	return Object.entries(environment)
		.map(([name, value = '']) => ({name, value: isSecret(name) ? value.trim() : /^\w[\w+.-]*:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1] ?? ''}))
		.filter(({value}) => value.length >= shortestSecret)
		.toSorted((a, b) => b.value.length - a.value.length);
}

/** Variables as they count in a hash: a key that is rotated changes no result. */
export function withoutSecretValues(variables: Record<string, string>): Record<string, string> {
	const secrets = findSecrets(variables, []);
	return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, redactText(value, secrets)]));
}

/** A server's address as it may be shown or stored. */
export function withoutPassword(url: string): string {
	return url.replace(/(?<=\/\/[^/:@]*):.*@/, '@').replaceAll(/(?<=[?&])\w*password=[^&]*&?/gi, '');
}

export function redactText(text: string, secrets: Secrets): string {
	for (const {name, value} of secrets) {
		text = text.replaceAll(value, () => `[redacted ${name}]`);
	}

	return text;
}

/** In Latin-1 each byte is one character, so any file can be treated as text. */
export const inLatin1 = (secrets: Secrets): Secrets => secrets.map(({name, value}) => ({name, value: Buffer.from(value).toString('latin1')}));

export function redactBytes(bytes: Buffer, secrets: Secrets): Buffer {
	return secrets.some(({value}) => bytes.includes(value)) ? Buffer.from(redactText(bytes.toString('latin1'), inLatin1(secrets)), 'latin1') : bytes;
}

/** Plain data with the secrets taken out of every string. */
export function redact<Data>(data: Data, secrets: Secrets): Data {
	if (secrets.length === 0) {
		return data;
	}

	const json = JSON.stringify(data);
	const hasSecret = secrets.some(({value}) => json.includes(JSON.stringify(value).slice(1, -1)));
	return hasSecret ? JSON.parse(json, (_key, value: unknown) => typeof value === 'string' ? redactText(value, secrets) : value) as Data : data;
}
