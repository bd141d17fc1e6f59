// Runs the cases named on the command line, or all of them. A case is any file in `cases/`. Exits 1 if a target is missed.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import type {Benchmark, Case} from './measure.js';
import {parseOptions, usage, type Options} from './options.js';
import {isMet, lineOf, machine} from './report.js';
import {isolatedCase, runIsolated} from './rig/isolation.js';

const options = readOptions();
if (options.wantsHelp) {
	console.log(usage);
} else if (isolatedCase) {
	await runHere((await load(isolatedCase)).default);
} else {
	console.log(`${machine}, Node ${process.versions.node}`);
	for (const name of options.cases) {
		await runCase(name);
	}
}

function readOptions(): Options {
	const known = fs.readdirSync(path.join(import.meta.dirname, 'cases')).map(file => path.parse(file).name);
	try {
		return parseOptions(process.argv.slice(2), known);
	} catch (error) {
		console.error(`${(error as Error).message}\n\n${usage}`);
		// eslint-disable-next-line unicorn/no-process-exit
		return process.exit(2);
	}
}

async function load(name: string): Promise<Case> {
	return import(`./cases/${name}.js`);
}

async function runCase(name: string): Promise<void> {
	const {default: benchmark, isIsolated, prepare} = await load(name);
	await prepare?.(options);
	await (isIsolated ? runIsolated(name) : runHere(benchmark));
}

async function runHere(benchmark: Benchmark): Promise<void> {
	const teardowns: Array<() => unknown> = [];
	try {
		for await (const finding of await benchmark({teardown: step => teardowns.unshift(step)}, options)) {
			process.exitCode ||= Number(!isMet(finding));
			console.log(lineOf(finding));
		}
	} finally {
		for (const step of teardowns) {
			await step();
		}
	}
}
