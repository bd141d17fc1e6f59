/* global CHUNK */
import process from 'node:process';
import {getHeapStatistics, setFlagsFromString} from 'node:v8';
import {ChunkLoader} from '../../../source/support/chunk-loader.js';

const [command = 'home'] = /^[a-z]{1,20}$/.exec(process.argv[2] ?? '') ?? [];
const loader = new ChunkLoader(import.meta.dirname, command);
process.on('exit', loader.save);

const largeHeapBytes = 32 * 1024 * 1024;

// A flag makes V8 refuse the code that was compiled without it, so these wait until the command has started.
function limitHeap() {
	loader.save();
	// On a large machine V8 lets the heap grow to four times what is alive. In a long run most of that would be
	// finished calls.
	setFlagsFromString('--heap-growing-percent=30');
	// The young generation is large enough by now.
	setFlagsFromString('--semi-space-growth-factor=1');
	// V8 sets the heap's limit at each full collection. A command that has already read much, as a regrade does, would
	// keep the looser limit until it had filled that with garbage.
	if (getHeapStatistics().used_heap_size > largeHeapBytes) {
		collectGarbage();
	}
}

function collectGarbage() {
	setFlagsFromString('--expose-gc');
	process.getBuiltinModule('node:vm').runInNewContext('gc()');
	setFlagsFromString('--no-expose-gc');
}

setTimeout(() => {
	// With an empty cache, more of the command's code should have run before it is saved.
	setTimeout(limitHeap, loader.hasUnsaved ? 4000 : 0).unref();
}, 500).unref();
await loader.load(CHUNK).main(process.argv.slice(2));
