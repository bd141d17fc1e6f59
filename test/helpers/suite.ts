import fs from 'node:fs';
import path from 'node:path';
import {makeBench, projectRoot} from './bench.js';

const template = path.join(projectRoot, 'fixtures/templates/suite');

/** A project with a suite, and the same ways to run it as a bench. With no text, it is the example shop. */
export function makeSuite(t, text?: string, {files = {}, env = {}}: any = {}) {
	const suite = makeBench(t, {env});
	fs.rmSync(suite.root, {recursive: true});
	fs.cpSync(template, suite.root, {recursive: true, filter: file => path.basename(file) !== '.bench'});
	suite.write({...(text !== undefined && {'benchmark/suite.yaml': text}), ...files});
	// The claims on devices are kept under the home.
	suite.env.HOME ??= suite.temporary;
	return {
		...suite,
		edit(file, from, to) {
			const before = fs.readFileSync(path.join(suite.root, file), 'utf8');
			if (!before.includes(from)) {
				throw new Error(`${file} has no ${from}`);
			}

			suite.write({[file]: before.replace(from, () => to)});
		},
	};
}
