import fs from 'node:fs';
import {createRequire, isBuiltin} from 'node:module';
import path from 'node:path';
import process from 'node:process';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {killMarked, markVariable} from '../../support/marked-processes.js';
import {noteAuthorsModule} from '../../workers/network-settings.js';
import * as library from '../api/authoring.js';
import {snapshotOfProcess} from './snapshot.js';

type BenchModules = {config?: () => Promise<{default?: unknown}>; tests: Record<string, () => Promise<unknown>>};

type BundleFunction = (host: {library: unknown; require: unknown; register: (modules: BenchModules) => void}, scope: Record<string, unknown>) => void;

const snapshot = snapshotOfProcess();
const {env: environment, exit} = process;
const mark = environment[markVariable]!;
const home = process.cwd();
/** The bundle whose globals are in the snapshot. */
let watchedFor: string | undefined;

/** One use of the author's code: fresh modules going in, and nothing left behind coming out. */
export class Realm {
	readonly modules: BenchModules;
	/** Set once it may have started a process outside any sandbox. */
	mayHaveProcesses = false;
	readonly #clearTimers: Array<() => void> = [];
	readonly #resourcesBefore = process.getActiveResourcesInfo();
	readonly #listenersBefore = listenerCount();

	constructor(bundle: string, root: string) {
		const requireFromBench = createRequire(path.join(root, 'bench.config.ts'));
		const require = Object.assign((name: string): unknown => {
			if (!isBuiltin(name)) {
				snapshot.watch(globalThis);
			}

			noteAuthorsModule(name);
			const loaded: unknown = requireFromBench(name);
			this.mayHaveProcesses ||= !name.startsWith('node:') || /child_process|cluster|module/.test(name);
			if (loaded !== process && typeof loaded === 'object' && loaded) {
				snapshot.watch(loaded);
			}

			return loaded;
		}, requireFromBench);

		if (watchedFor !== bundle) {
			const code = fs.readFileSync(bundle, 'utf8');
			snapshot.watch(globalThis, key => code.includes(key));
			watchedFor = bundle;
		}

		let modules: BenchModules | undefined;
		(requireFromBench(bundle) as BundleFunction)({
			library,
			require,
			register(registered) {
				modules = registered;
			},
		}, {
			require,
			setTimeout: this.#tracked(setTimeout, clearTimeout),
			setInterval: this.#tracked(setInterval, clearInterval),
			setImmediate: this.#tracked(setImmediate, clearImmediate),
		});
		this.modules = modules!;
	}

	/** False where the process is not as it was, and so must not serve another trial. */
	async close(): Promise<boolean> {
		for (const clear of this.#clearTimers) {
			clear();
		}

		process.env = environment;
		process.exit = exit;
		process.chdir(home);
		const isRestored = snapshot.restore();
		if (this.mayHaveProcesses) {
			killMarked(mark);
		}

		// Handles that are closing take a turn or two of the event loop to go.
		for (let turn = 0; turn < 3 && this.#hasLeftovers(); turn++) {
			await nextTurn();
		}

		return isRestored && !this.#hasLeftovers() && listenerCount() === this.#listenersBefore;
	}

	#hasLeftovers(): boolean {
		const lasting = (resources: string[]): number => resources.filter(resource => resource !== 'SimpleWriteWrap').length;
		return lasting(process.getActiveResourcesInfo()) > lasting(this.#resourcesBefore);
	}

	#tracked<Timer>(set: (...parameters: never[]) => Timer, clear: (timer: Timer) => void): unknown {
		// The prototype lends it `util.promisify`'s symbol.
		return Object.setPrototypeOf((...parameters: never[]) => {
			const timer = set(...parameters);
			this.#clearTimers.push(() => {
				clear(timer);
			});
			return timer;
		}, set);
	}
}

function listenerCount(): number {
	return process.eventNames().reduce((total, name) => total + process.listenerCount(name), 0);
}
