import fs from 'node:fs';
import {limits} from '../../core/plan/limits.js';
import type {TranscriptEntry} from '../../core/transcript.js';
import {packIfLong, setHeadAside, setImageAside} from './shared-texts.js';

const fullNotice = 'The transcript has reached its size limit. From here on it keeps only each call and its cost.';

/** Makes no file for a trial that has nothing to say. */
export class TranscriptWriter {
	/** How many entries it has. */
	lines = 0;
	#lastReply: {line: number; text: string} | undefined;
	#bytes = 0;
	#unwritten = '';
	#descriptor: number | undefined;

	constructor(
		private readonly file: string,
		private readonly runDirectory: string,
	) {}

	get hasUnwritten(): boolean {
		return this.#unwritten !== '';
	}

	get isFull(): boolean {
		return this.#bytes > limits.transcriptBytes;
	}

	/** Says where the run already has this text, or sets a long one aside. `rest` is what is left to store. */
	referTo(text: string): {line?: number; packed?: string; rest: string} {
		if (this.#lastReply?.text === text) {
			return {line: this.#lastReply.line, rest: ''};
		}

		const packed = packIfLong(this.runDirectory, text);
		return {packed, rest: packed === undefined ? text : ''};
	}

	/** Drops every entry so far. */
	clear(): void {
		if (this.lines > 0) {
			this.#unwritten = '';
			this.close();
			fs.rmSync(this.file, {force: true});
			this.lines = 0;
			this.#bytes = 0;
			this.#lastReply = undefined;
		}
	}

	append(entry: TranscriptEntry): void {
		if (this.#bytes <= limits.transcriptBytes) {
			this.#write(entry);
			if (this.#bytes > limits.transcriptBytes) {
				this.#write({kind: 'note', topic: 'limit', text: fullNotice, isFull: true});
			}
		} else if (entry.kind === 'assistant') {
			this.#write({...entry, text: '', reasoning: undefined, toolCalls: []});
		}
	}

	flush(): void {
		if (!this.hasUnwritten) {
			return;
		}

		const text = this.#unwritten;
		this.#unwritten = '';
		this.#descriptor ??= fs.openSync(this.file, 'a');
		fs.writeFileSync(this.#descriptor, text, 'utf8');
	}

	close(): void {
		try {
			this.flush();
		} finally {
			if (this.#descriptor !== undefined) {
				fs.closeSync(this.#descriptor);
				this.#descriptor = undefined;
			}
		}
	}

	#write(entry: TranscriptEntry): void {
		const parts = entry.kind === 'user' ? setHeadAside(this.runDirectory, entry.text) : undefined;
		const given = entry.kind === 'user' ? entry.images : undefined;
		const images = given?.map(image => ('data' in image ? setImageAside(this.runDirectory, image) : image));
		const line = JSON.stringify({at: Date.now(), ...entry, ...parts, images}) + '\n';
		if (entry.kind === 'assistant' && entry.role === 'subject') {
			this.#lastReply = {line: this.lines, text: entry.text};
		}

		this.lines++;
		this.#unwritten += line;
		this.#bytes += Buffer.byteLength(line) + (parts ? entry.text.length - parts.text.length : 0);
	}
}
