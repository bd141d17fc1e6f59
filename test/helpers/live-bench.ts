import fs from 'node:fs';
import path from 'node:path';
import {makeBench} from './bench.js';
import {openTerminal} from './terminal.js';

/** A bench whose trials pass once `release()` is called, and wait until then. */
export function heldBench(t, {config = '{}', tasks = ['alpha'], ...options}: Record<string, any> = {}) {
	const bench = makeBench(t, {config, ...options});
	const gate = path.join(bench.temporary, 'gate');
	bench.write({
		'tests/main.bench.ts': `import fs from 'node:fs'; import {it, observe} from 'trialgrid';
			for (const title of ${JSON.stringify(tasks)}) {
				it(title, async () => {
					while (!fs.existsSync(${JSON.stringify(gate)})) await new Promise(resolve => setTimeout(resolve, 20));
					observe('ok', true);
				});
			}`,
	});
	return {
		...bench,
		release() {
			fs.writeFileSync(gate, '');
		},
	};
}

export const openIn = (t, bench, arguments_ = ['run'], options: Record<string, any> = {}) => openTerminal(t, arguments_, {cwd: bench.root, ...options, env: {...bench.env, ...options.env}});
