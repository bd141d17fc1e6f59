import fs from 'node:fs';
import path from 'node:path';
import {temporaryFolder} from './bench.js';

/** Gives every Node process of the bench one false wall clock. Returns the way to set how far ahead it is. */
export function jumpingClock(t, bench) {
	const offset = path.join(temporaryFolder(t), 'offset');
	fs.writeFileSync(`${offset}.cjs`, `const {readFileSync} = require('fs');
		const {now: trueNow} = Date;
		const now = () => trueNow() + Number(readFileSync(${JSON.stringify(offset)}, 'utf8'));
		globalThis.Date = new Proxy(Date, {
			construct: (Real, given, target) => Reflect.construct(Real, given.length > 0 ? given : [now()], target),
			get: (Real, key) => key === 'now' ? now : Real[key],
		});`);
	bench.env.NODE_OPTIONS = `--require=${offset}.cjs`;
	const setAhead = (hours: number) => {
		fs.writeFileSync(`${offset}.next`, String(hours * 3_600_000));
		fs.renameSync(`${offset}.next`, offset);
	};

	setAhead(0);
	return setAhead;
}
