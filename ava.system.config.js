import base from './ava.config.js';

// The tests that need other programs. docs/development.md lists them.
const config = {...base, files: ['test/system/**/*.test.ts'], timeout: '10m'};

export default config;
