import fs from 'node:fs';
import path from 'node:path';

/** Writes into a project's .bench/, which git is told to ignore. */
export function writeGenerated(root: string, files: Record<string, string>): void {
	try {
		fs.mkdirSync(path.join(root, '.bench'), {recursive: true});
		for (const [name, content] of Object.entries({'.gitignore': '*\n', ...files})) {
			fs.writeFileSync(path.join(root, '.bench', name), content);
		}
	} catch {
		// A read-only project can still be listed, and a run says why it cannot be recorded.
	}
}
