// Builds dist/ after an install in a checkout, before a pack, and when npm installs from a git URL.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';

const options = {cwd: path.join(import.meta.dirname, '..'), stdio: ['ignore', process.stderr, process.stderr]};

// For a global install from git, npm runs this without having installed the tools that it needs.
if (!fs.existsSync(path.join(options.cwd, 'node_modules', 'ink'))) {
	execFileSync('npm', ['ci', '--global=false', '--ignore-scripts', '--include=dev'], options);
}

execFileSync(process.execPath, ['scripts/bundle.js', '--types'], options);
