import process from 'node:process';

type Listeners = {onOutput: (text: string) => void; onError: (error: unknown) => void};

let listeners: Listeners | undefined;

function write(chunk: string | Uint8Array, ...rest: unknown[]): boolean {
	listeners?.onOutput(Buffer.from(chunk).toString());
	const done = rest.at(-1);
	if (typeof done === 'function') {
		queueMicrotask(done as () => void);
	}

	return true;
}

process.stdout.write = write;
process.stderr.write = write;

// Unhandled rejections come here too. Between jobs there is no one to blame, and the worker is not to be trusted.
process.on('uncaughtException', error => {
	if (!listeners) {
		process.exit(1);
	}

	listeners.onError(error);
});

/** Takes what the author's code prints, and what it throws where nothing can catch it. */
export function listenForStrays(next: Listeners | undefined): void {
	listeners = next;
}
