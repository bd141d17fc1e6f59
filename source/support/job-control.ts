import process from 'node:process';

export const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Does something before and after the stop that Ctrl-Z asks for. `stop` returns once the job is continued. */
export function aroundSuspension(wrap: (stop: () => void) => void): () => void {
	function listener(): void {
		wrap(() => {
			// With no listener the signal does what it always does, to the whole job: `npm run` above us too.
			process.off('SIGTSTP', listener);
			process.kill(0, 'SIGTSTP');
			process.on('SIGTSTP', listener);
		});
	}

	process.on('SIGTSTP', listener);
	return () => process.off('SIGTSTP', listener);
}
