import test from 'ava';
import {review} from '../../source/support/review.js';

const key = `sk-${'a1'.repeat(16)}`;

function reviewed(given) {
	const findings: any[] = [];
	const known = [{name: 'MY_KEY', value: 'plain-words'}];
	const data = review(given, {known, hidePlaces: text => text, report: finding => findings.push(finding)});
	return {data, findings};
}

test('the review tells secrets from personal details, and both from ordinary evidence', t => {
	const kinds = data => reviewed(data).findings.map(({isSecret}) => (isSecret ? 'secret' : 'personal'));
	for (const data of [
		key,
		{header: 'Bearer abc123def456ghi'},
		'postgres://app:hunter2@db/x',
		{password: 'correcthorse'},
		{apiKey: 'Zx81kk2PPq'},
		'some plain-words',
		{[key]: 1},
		'-----BEGIN RSA PRIVATE KEY-----',
	]) {
		t.deepEqual(kinds(data), ['secret'], JSON.stringify(data));
	}

	t.deepEqual(
		reviewed({password: 'correcthorse'}).findings.map(({hint}) => hint),
		[undefined],
	);
	for (const data of ['a@example.org', '+44 20 7946 0958', '10.1.2.3', '/home/someone/x']) {
		t.deepEqual(kinds(data), ['personal'], data);
	}

	t.deepEqual(
		kinds({
			token: '[redacted]',
			authorization: 'not granted',
			inputTokens: 120,
			at: '2027-01-01T10:00:00.000Z',
			url: 'http://127.0.0.1:8080/x',
			id: '6018366c-f658-47a7-9ed3-4fe53a096533',
			version: '1.2.3',
		}),
		[],
	);
});

test('a text with no secret keeps its tabs and controls', t => {
	const data = {'a\tb': ['\u001B[1mbold\u001B[0m\r\n\tnext', 1, null], text: '{"token": "not given", "a": "1"}'};
	t.deepEqual(reviewed(data), {data, findings: []});
});

test("a finding's field never shows a private key of the data", t => {
	const {data, findings} = reviewed({users: {'a@example.org': {password: 'correcthorse'}, [key]: {note: key}}});
	t.deepEqual(data, {users: {'a@example.org': {password: '[redacted]'}, '[redacted]': {note: '[redacted]'}}});
	t.deepEqual(
		findings.map(({field}) => field),
		['users', 'users.password', 'users', 'users.note'],
	);
});
