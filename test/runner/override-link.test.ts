import test from 'ava';
import {linkMethods} from '../../source/core/trial/link.js';
import {overrideLink} from '../../source/runner/override-link.js';

test('each call reaches the method of its own name unless it is overridden, and a later fault shows', t => {
	const names = [...Object.keys(linkMethods), 'died'];
	const link: any = {clock: {}, signal: {}, evidenceSignal: {}};
	for (const name of names) {
		link[name] = function (...given) {
			return [this, name, ...given];
		};
	}

	const changed: any = overrideLink(link, {hide: () => 'overridden'});
	for (const name of names) {
		t.deepEqual(changed[name](1, 2), name === 'hide' ? 'overridden' : [link, name, 1, 2]);
	}

	link.taskFault = {kind: 'boot'};
	for (const field of ['clock', 'signal', 'evidenceSignal', 'taskFault']) {
		t.is(changed[field], link[field]);
	}
});
