import fs from 'node:fs';
import path from 'node:path';
import {limits} from '../../core/plan/limits.js';
import {isCredentialFile, mayHoldSecrets, secretsWrittenTo} from '../../support/credential-files.js';
import {isWordLike, redactBytes, redactText, type Secrets} from '../../support/secrets.js';
import {openPlainly} from '../../support/listed-files.js';
import {ownEntries} from './layered-tree.js';
import type {WorldPlace} from './layout.js';
import type {FileRedactor} from './patch.js';
import {entryAt, type Tree} from './tree.js';

const largestCredentialBytes = 256 * 1024;
const installed = /(?:^|\/)(?:node_modules|\.git|\.?venv)\//;

/** The content of a plain file that is small enough to hold. */
export function readSmallFile(file: string, mostBytes = limits.fileBytes): Buffer | undefined {
	const {kind, size} = entryAt(file);
	if (kind !== 'file' || size > mostBytes) {
		return undefined;
	}

	const descriptor = openPlainly(file);
	try {
		return fs.readFileSync(descriptor);
	} finally {
		fs.closeSync(descriptor);
	}
}

function inTemplate({template}: WorldPlace, file: string): Buffer | undefined {
	return template === undefined ? undefined : readSmallFile(path.join(template, file));
}

/** The secrets in the files that set-up wrote, which no variable need hold. */
export function secretsFromSetup(place: WorldPlace, afterSetup: Tree): Secrets {
	return [...ownEntries(afterSetup)].flatMap(([relative, {file}]) => {
		const isWanted = mayHoldSecrets(relative) && !installed.test(relative);
		const content = isWanted ? readSmallFile(file, largestCredentialBytes) : undefined;
		const found = content ? secretsWrittenTo(relative, content.toString()) : [];
		const authorsOwn = found.length > 0 ? inTemplate(place, relative) : undefined;
		return found.filter(({value}) => !authorsOwn?.includes(value));
	});
}

/** What must not be kept of one trial's files: the run's secrets, and those that set-up wrote. */
export class WorkspaceSecrets implements FileRedactor {
	readonly secrets: Secrets;
	/** A password such as "postgres" is taken out of the file that it was written to, and out of no other. */
	readonly #inCredentialFiles: Secrets;

	constructor(
		private readonly world: WorldPlace & {secrets: Secrets},
		private readonly afterSetup: Tree,
	) {
		const written = secretsFromSetup(world, afterSetup);
		this.secrets = [...world.secrets, ...written.filter(({value}) => !isWordLike(value))];
		this.#inCredentialFiles = [...world.secrets, ...written];
	}

	path(file: string): string {
		return redactText(file, this.secrets);
	}

	content(file: string, content: Buffer): Buffer {
		const secrets = isCredentialFile(file) ? this.#inCredentialFiles : this.secrets;
		return redactBytes(content, secrets, {file, authorsOwn: () => inTemplate(this.world, file)});
	}

	/** Is it a credential file that set-up wrote, or an `.env` that came with the workspace? */
	isWithheld(file: string): boolean {
		const entry = this.afterSetup.get(file);
		if (!isCredentialFile(file) || !entry) {
			return false;
		}

		const given = readSmallFile(entry.file);
		return (
			given !== undefined && (path.basename(file).startsWith('.env') || !inTemplate(this.world, file)?.equals(given))
		);
	}
}
