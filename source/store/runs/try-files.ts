import fs from 'node:fs';
import path from 'node:path';
import {gunzipSync} from 'node:zlib';
import {packedTextFile, sharedTextFile, transcriptFile, tryDirectory} from '../journal/layout.js';
import {parseEntry, type StoredEntry} from '../journal/transcript-reader.js';
import {limits} from '../../core/plan/limits.js';
import type {TranscriptPage} from '../../core/transcript.js';
import {isWithin} from '../../support/paths.js';
import {LineFile} from './line-file.js';

const pageBytes = 1024 * 1024;

/** What one try left in its run's folder. A folder may come from anywhere, so no path or link in it may lead out. */
export class TryFiles {
	readonly #folder: string;
	readonly #transcript: string;

	constructor(
		private readonly runDirectory: string,
		trial: string,
		tryNumber: number,
	) {
		this.#folder = tryDirectory(runDirectory, trial, tryNumber);
		this.#transcript = path.resolve(transcriptFile(runDirectory, trial, tryNumber));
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
		return this.lines(() => this.#transcript);
	}

	/** A line of the transcript, with the start that the run keeps elsewhere. Its `head` stays if that is lost. */
	entry(line: string | undefined): StoredEntry {
		const entry = parseEntry(line);
		if (entry.kind !== 'user' || entry.head === undefined) {
			return entry;
		}

		const {head, ...rest} = entry;
		const start = this.#sharedText(head);
		const text = start.text + entry.text;
		return start.isClipped ? {...entry, text, isClipped: true} : {...rest, text};
	}

	*entries(): Generator<StoredEntry> {
		for (const {text} of this.transcript().lines()) {
			yield this.entry(text);
		}
	}

	/** The entries from this byte on, as many as suit one message. */
	page(from: number): TranscriptPage {
		const entries: StoredEntry[] = [];
		for (const {offset, text} of this.transcript().lines(from)) {
			if (offset - from >= pageBytes) {
				return {entries, next: offset};
			}

			entries.push(this.entry(text));
		}

		return {entries};
	}

	/** The file need not have a name yet, or exist. */
	lines(name: () => string | undefined): LineFile {
		let file: string | undefined;
		return new LineFile(() => {
			if (file) {
				return file;
			}

			const relative = name();
			const found = relative && this.locate(relative);
			if (found && fs.statSync(found).isFile()) {
				file = found;
			}

			return file;
		});
	}

	/** It is absent if its file is missing, damaged or too large. */
	packedText(name: string): string | undefined {
		try {
			const file = this.locate(path.resolve(packedTextFile(this.runDirectory, name)))!;
			const stats = fs.statSync(file);
			if (!stats.isFile() || stats.size > limits.transcriptBytes) {
				return undefined;
			}

			return String(
				JSON.parse(gunzipSync(fs.readFileSync(file), {maxOutputLength: limits.transcriptBytes}).toString()),
			);
		} catch {
			return undefined;
		}
	}

	#sharedText(name: string): {text: string; isClipped?: true} {
		try {
			const file = this.locate(path.resolve(sharedTextFile(this.runDirectory, name)))!;
			const stats = fs.statSync(file);
			return stats.isFile() && stats.size <= limits.transcriptBytes
				? {text: String(JSON.parse(fs.readFileSync(file, 'utf8')))}
				: {text: '[The start of this text is too large to show.]\n', isClipped: true};
		} catch {
			return {text: "[The start of this text is not in the run's folder.]\n", isClipped: true};
		}
	}
}
