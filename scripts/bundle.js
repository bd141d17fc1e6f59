// Builds dist/. With --types, the declarations too.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import process from 'node:process';
import esbuild from 'esbuild';

const root = path.join(import.meta.dirname, '..');
const {dependencies} = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

// Ink imports its devtools only when asked to, but a bundler would follow the import and fail.
const withoutDevtools = {
	name: 'without-devtools',
	setup(build) {
		build.onLoad({filter: /\/ink\/build\/devtools\.js$/}, () => ({contents: ''}));
	},
};

// A CommonJS package cannot require Ink, whose loading is asynchronous. So its source, unchanged, is handed what it asks for.
const inkTableAsModule = {
	name: 'ink-table-as-module',
	setup(build) {
		build.onLoad({filter: /\/ink-table\/dist\/index\.js$/}, ({path: file}) => ({
			contents: `
				import {Box, Text} from 'ink'; import react from 'react'; import objectHash from 'object-hash';
				const table = {};
				((exports, require) => {${fs.readFileSync(file, 'utf8')}\n})(table, name => ({ink: {Box, Text}, react, 'object-hash': objectHash})[name]);
				export default table.default;`,
		}));
	},
};

// Ink offers no way to hand it finished rows. source/app/whole-lines.ts says why the app needs one.
const withWholeLines = {
	name: 'with-whole-lines',
	setup(build) {
		build.onLoad({filter: /\/ink\/build\/output\.js$/}, ({path: file}) => ({
			contents: `${fs.readFileSync(file, 'utf8')}
				import {stackWholeLines} from ${JSON.stringify(path.join(root, 'source/app/whole-lines.ts'))};
				const {get} = Output.prototype;
				Output.prototype.get = function () { return stackWholeLines(this) ?? get.call(this); };`,
		}));
	},
};

// These measure text on every frame. They get the app's quicker measure, which also keeps their idea of a width the same as its own.
const withQuickWidth = {
	name: 'with-quick-width',
	setup(build) {
		const measurers = /\/(?:ink\/build\/line-update|wrap-ansi\/index)\.js$/;
		build.onResolve({filter: /^string-width$/}, ({importer}) => measurers.test(importer) ? {path: path.join(root, 'source/reports/width.ts')} : undefined);
	},
};

const shared = {
	absWorkingDir: root,
	outdir: 'dist',
	bundle: true,
	platform: 'node',
	format: 'esm',
	target: 'node20.20',
	// Zod is a dependency for its types, which the library's own refer to. It loads faster from the bundle.
	external: Object.keys(dependencies).filter(name => name !== 'zod'),
	define: {'process.env.NODE_ENV': '"production"'},
	minifySyntax: true,
	minifyWhitespace: true,
	lineLimit: 200,
	metafile: true,
	logLevel: 'warning',
};

for (const name of fs.existsSync(path.join(root, 'dist')) ? fs.readdirSync(path.join(root, 'dist')) : []) {
	if (name !== 'types' || process.argv.includes('--types')) {
		fs.rmSync(path.join(root, 'dist', name), {recursive: true});
	}
}

const builds = await Promise.all([
	esbuild.build({
		...shared,
		entryPoints: {
			cli: 'source/cli.ts', index: 'source/index.ts', worker: 'source/worker.ts', reaper: 'source/workers/reaper.ts',
		},
		splitting: true,
		// Bundled CommonJS packages call `require` for Node's own modules.
		banner: {js: 'import {createRequire as createRequireForBundle} from "node:module"; const require = createRequireForBundle(import.meta.url);'},
		plugins: [withoutDevtools, inkTableAsModule, withWholeLines, withQuickWidth],
	}),
	// One file on its own, since a sandbox sees nothing else of trialgrid.
	esbuild.build({...shared, entryPoints: {inside: 'source/sandbox/inside.ts'}, outExtension: {'.js': '.mjs'}}),
]);

// The bundled packages' licences must travel with their code.
const bundled = new Set(builds.flatMap(({metafile}) => Object.keys(metafile.inputs)).flatMap(input => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
fs.writeFileSync(path.join(root, 'dist', 'third-party-licenses.txt'), [...bundled].toSorted().map(folder => {
	const {name, version, license} = JSON.parse(fs.readFileSync(path.join(root, folder, 'package.json'), 'utf8'));
	const file = fs.readdirSync(path.join(root, folder)).find(entry => /^licen[sc]e/i.test(entry));
	return `${name} ${version} (${license})\n\n${file ? fs.readFileSync(path.join(root, folder, file), 'utf8') : ''}`;
}).join('\n\n'));

if (process.argv.includes('--types')) {
	const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
	execFileSync(process.execPath, [tsc, '--project', 'scripts/tsconfig.types.json'], {cwd: root, stdio: 'inherit'});
}
