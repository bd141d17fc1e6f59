import fs from 'node:fs';
import path from 'node:path';
import {transcriptFile, tryDirectory} from '../journal/layout.js';
import {isWithin} from '../support/paths.js';
import {LineFile} from './line-file.js';

/** What one try left in its run's folder. A folder may come from anywhere, so no path or link in it may lead out. */
export class TryFiles {
	readonly #folder: string;

	constructor(private readonly runDirectory: string, trial: string, tryNumber: number) {
		this.#folder = tryDirectory(runDirectory, trial, tryNumber);
	}

	/** The real path of a file or folder that the journal names, if it is here. */
	locate(relative: string): string | undefined {
		try {
			const real = fs.realpathSync.native(path.resolve(this.#folder, relative));
			fs.accessSync(real, fs.constants.R_OK);
			return isWithin(real, fs.realpathSync.native(this.runDirectory)) ? real : undefined;
		} catch {
			return undefined;
		}
	}

	transcript(): LineFile {
		return this.lines(() => transcriptFile(this.#folder));
	}

	/** The file need not have a name yet, or exist. */
	lines(name: () => string | undefined): LineFile {
		let file: string | undefined;
		return new LineFile(() => {
			const relative = file ? undefined : name();
			const found = relative && this.locate(relative);
			file ??= found && fs.statSync(found).isFile() ? found : undefined;
			return file;
		});
	}
}
