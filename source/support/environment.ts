import fs from 'node:fs';
import path from 'node:path';
import {parse} from 'dotenv';
import {readText} from './read-text.js';

/** The user's environment wins over the bench's .env, unless its value is empty, as an unset CI secret is. */
export function benchEnvironment(root: string, environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
	const file = path.join(root, '.env');
	const fromFile = fs.statSync(file, {throwIfNoEntry: false})?.isFile() ? parse(readText(file)) : {};
	return {...environment, ...Object.fromEntries(Object.entries(fromFile).filter(([name]) => !environment[name]))};
}
