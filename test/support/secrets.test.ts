import {gzipSync} from 'node:zlib';
import test from 'ava';
import {clip} from '../../source/support/clip.js';
import {secretsInCredentialFile, secretsWrittenTo} from '../../source/support/credential-files.js';
import {
	findSecrets,
	redact,
	redactBytes,
	redactExcerpt,
	redactText,
	StreamRedactor,
	withoutSecretValues,
} from '../../source/support/secrets.js';
import {leaksIn, plantedSecrets, seeded, shapes} from '../helpers/secrets.js';

const mark = '[redacted KEY]';

for (const value of ['sk-0123456789abcdefghij', 'abababababababababab', 'päß"wörd\\with\\escapes']) {
	test(`wherever ${value} is cut, a piece of 8 characters or more is taken out`, t => {
		const secrets = [{name: 'KEY', value}];
		for (let length = 8; length < value.length; length++) {
			const [head, tail] = [value.slice(0, length), value.slice(-length)];
			t.is(redactExcerpt(`It is ${head}`, secrets), `It is ${mark}`);
			t.is(redactExcerpt(`${tail} it is`, secrets), `${mark} it is`);
			t.regex(
				redact({text: clip(`< ${value} and ${value} >`, 2 * (length + 2))}, secrets).text,
				/^< \[redacted KEY]\n.*left out.*\n\[redacted KEY] >$/,
			);
		}
	});
}

test('text that was not cut may start or end as a secret does', t => {
	const secrets = [
		{name: 'KEY', value: 'production-0123456789-database'},
		{name: 'CREDENTIALS', value: '/home/someone/projects/shop/google.json'},
	];
	const data = {
		label: 'production',
		text: 'database moved to production',
		file: '/home/someone/projects/shop/a.js',
		size: Number.NaN,
	};
	t.is(redact(data, secrets), data);
	t.deepEqual(withoutSecretValues({KEY: secrets[0].value, STAGE: 'production'}), {KEY: mark, STAGE: 'production'});
});

test('a key of an object loses its secret, and the word that says what the data is stays', t => {
	const secrets = [
		{name: 'KEY', value: 'sk-0123456789abcdefghij'},
		{name: 'WORD', value: 'assistant'},
	];
	t.deepEqual(redact({kind: 'assistant', text: 'assistant', more: [{[secrets[0].value]: 1}]}, secrets), {
		kind: 'assistant',
		text: '[redacted WORD]',
		more: [{[mark]: 1}],
	});
});

test('no shape of a secret survives, whole, clipped or in pieces, and the text around it does', t => {
	for (let seed = 1; seed <= 10; seed++) {
		const random = seeded(seed);
		const environment = plantedSecrets(random);
		const secrets = findSecrets(environment, []);
		for (const [name, value] of Object.entries(environment)) {
			for (const [shape, encode] of Object.entries(shapes)) {
				const label = `seed ${seed}, ${name} as ${shape}`;
				const before = '~'.repeat(random(9));
				const bytes = Buffer.concat([Buffer.from(`${before}(`), Buffer.from(encode(value)), Buffer.from(')~')]);
				t.not(leaksIn(bytes, {value}).length, 0, `${label} must be seen to leak`);
				const redacted = redactBytes(bytes, secrets);
				t.deepEqual(leaksIn(redacted, environment), [], label);
				t.true(redacted.toString().startsWith(`${before}(`) && redacted.toString().endsWith(')~'), label);

				const text = bytes.toString('latin1');
				const clipped = redactText(clip(text, 2 + random(text.length)), secrets);
				t.deepEqual(leaksIn(Buffer.from(clipped, 'latin1'), environment), [], `${label}, clipped`);

				const stream = new StreamRedactor(secrets);
				const pieces = text.match(new RegExp(`[^]{1,${1 + random(40)}}`, 'g'));
				const streamed = pieces.map(piece => stream.next(piece)).join('') + stream.rest();
				t.deepEqual(leaksIn(Buffer.from(streamed, 'latin1'), environment), [], `${label}, streamed`);
			}
		}
	}
});

test('a stream reads the same wherever it is split', t => {
	const secrets = [{name: 'KEY', value: 'sk-sk-12345678'}];
	const text = `sk-${secrets[0].value}, s`;
	for (let cut = 0; cut <= text.length; cut++) {
		const redactor = new StreamRedactor(secrets);
		t.is(redactor.next(text.slice(0, cut)) + redactor.next(text.slice(cut)) + redactor.rest(), `sk-${mark}, s`);
	}
});

test("a compressed file loses all with its secret, and the author's key keeps the line that it shares with one", t => {
	const shared = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC';
	const secrets = [{name: 'KEY', value: `${shared}\nBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj`}];
	const fixture = Buffer.from(`${shared}\nAnotherKeyThatIsOnlyForTheTests0`);
	t.is(redactBytes(fixture, secrets, {authorsOwn: () => fixture}), fixture);
	t.is(redactBytes(gzipSync(secrets[0].value), secrets).toString(), mark);
});

test('the secrets of a credential file are found in each common syntax', t => {
	const text = [
		'PORT=30003000',
		'export API_TOKEN="with a space 1"',
		'//registry.example/:_authToken=npm0token0value',
		'{"client_secret": "json0secret0value"}',
		'machine example login me password netrc0secret0value',
		'https://me:url0secret0value@example.com',
	].join('\n');
	t.deepEqual(
		secretsInCredentialFile('.env', text)
			.map(({value}) => value)
			.toSorted(),
		['json0secret0value', 'netrc0secret0value', 'npm0token0value', 'url0secret0value', 'with a space 1'],
	);
});

test('a key that set-up writes into a file of settings is found, and ordinary values are not', t => {
	const key = 'Zq7Lm2Xv9Kd4Tb6Wn8Rc3Hy5';
	const found = (file: string, text: string) => secretsWrittenTo(file, text).map(({value}) => value);
	t.deepEqual(found('config/app.json', `{"apiKey": "${key}", "cacheKey": "a1b2c3d4e5f6a7b8c9"}`), [key]);
	t.deepEqual(found('.kube/config', `users:\n  token: ${key}\n`), [key]);
	t.deepEqual(found('api_token.txt', `${key}\n`), [key]);
	t.deepEqual(found('db.yml', `url: postgres://app:${key}@db/app`), [key]);
	t.deepEqual(found('ci.yml', 'token: secrets.DEPLOYMENT_TOKEN\npassword: correct-horse'), []);
	t.deepEqual(found('client.js', 'const token = sha256ofBase64text;'), []);
});
