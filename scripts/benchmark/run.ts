// Runs the benchmarks named on the command line, or all of them. Exits 1 if a target is missed.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import type {Benchmark} from './measure.js';

const known = fs.readdirSync(path.join(import.meta.dirname, 'cases')).map(file => path.parse(file).name);
console.log(`${os.availableParallelism()} cores, ${os.cpus()[0].model}, Node ${process.versions.node}, ${process.platform}`);

for (const name of process.argv.length > 2 ? process.argv.slice(2) : known) {
	const {default: benchmark} = await import(`./cases/${name}.js`) as {default: Benchmark};
	const teardowns: Array<() => unknown> = [];
	try {
		for (const finding of await benchmark({teardown: step => teardowns.unshift(step)})) {
			const isMet = finding.value <= finding.target;
			process.exitCode ||= Number(!isMet);
			console.log(`${isMet ? 'met   ' : 'MISSED'} ${finding.name}: ${finding.value.toFixed(2)}${finding.unit} (at most ${finding.target}${finding.unit}); ${finding.detail}`);
		}
	} finally {
		for (const step of teardowns) {
			await step();
		}
	}
}
