import path from 'node:path';
import {fileURLToPath} from 'node:url';

// Bundled, this module lies in dist/; under the tests, in source/support/.
const here = path.dirname(fileURLToPath(import.meta.url));

export const packageRoot = path.resolve(here, path.basename(here) === 'dist' ? '..' : '../..');

export function builtFile(name: string): string {
	return path.join(packageRoot, 'dist', name);
}
