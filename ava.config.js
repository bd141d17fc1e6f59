// The tests that need nothing but Node.
const config = {
	files: ['test/**/*.test.ts', '!test/system/**'],
	extensions: {ts: 'module'},
	nodeArguments: ['--import=tsx'],
	// On Node 20, tsx cannot load TypeScript in a worker thread.
	workerThreads: false,
	timeout: '3m',
};

export default config;
