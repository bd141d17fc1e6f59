// The tests that need nothing but Node.
const config = {
	files: ['test/**/*.test.ts', '!test/system/**'],
	extensions: {ts: 'module'},
	nodeArguments: ['--import=tsx'],
	// On Node 20, tsx cannot load TypeScript in a worker thread.
	workerThreads: false,
	// Most tests start several processes: all at once, they would starve each other into timeouts.
	serial: true,
	timeout: '3m',
};

export default config;
