import test from 'ava';
import {toolCallText} from '../../../source/core/trial/tool-call-text.js';
import {activityText, streamedText} from '../../../source/ui/reports/activity-text.js';

test('a tool call streams as its values, wherever the stream has got to', t => {
	const whole = `I will fix it.${JSON.stringify({path: 'a.js', content: 'one\ntwo'})}`;
	t.is(streamedText(whole), 'I will fix it.\na.js one\ntwo');
	for (let length = 0; length <= whole.length; length++) {
		t.notRegex(streamedText(whole.slice(0, length)), /["\\{}]|path|content/);
	}

	t.is(streamedText(whole.slice(whole.indexOf('one'))), 'one\ntwo');
});

test('prose with braces and quotes is left as it is', t => {
	const prose = 'Use {a, b} and say "done".';
	t.is(streamedText(prose), prose);
});

test('a call with no command and no file is named by its fields, and not as JSON', t => {
	const input = JSON.stringify({query: 'late fees', limit: 5, tags: ['a', 'b']});
	t.is(toolCallText({id: '', name: 'search', input}), 'search query=late fees limit=5 tags=a,b');
	t.is(toolCallText({id: '', name: 'search', input: 'not JSON'}), 'search not JSON');
});

test('a model that thinks in silence is not said to have stalled', t => {
	const after9Seconds = doing => activityText({doing, heardAt: 0, streaming: 'Hm.'} as any, 9000);
	t.is(after9Seconds({kind: 'model', text: 'm is thinking', isThinking: true}), 'm is thinking, 9 s');
	t.is(after9Seconds({kind: 'model', text: 'waiting for m'}), 'reply stalled, 9 s');
});
