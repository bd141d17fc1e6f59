import fs from 'node:fs';
import path from 'node:path';
import {upgradeEntry} from '../../core/first-release-entries.js';
import type {Recalled, RequestRecord} from '../../core/replay/record.js';
import {relocate, type Whereabouts} from '../../core/replay/relocate.js';
import {isOfFirstRelease} from '../../core/results/state.js';
import type {TranscriptEntry} from '../../core/transcript.js';
import {limits} from '../../core/plan/limits.js';
import type {StoredEntry} from '../../store/journal/transcript-reader.js';
import type {EarlierTry} from '../../store/runs/earlier-tries.js';
import {TryFiles} from '../../store/runs/try-files.js';
import {readPart} from '../../world/sandbox/container/inside/files.js';
import {readTree, writeTree} from '../../world/workspace/tree.js';
import {mapStrings} from '../../support/plain-data.js';

// This is small enough for one message of a queue.
const partBytes = 192 * 1024;

/** A part of the record is missing or damaged, which is none of the agent's doing. */
export class LostRecord extends Error {}

/** Reads what an earlier try left in its run's folder. Each method throws, with the reason, where a part is missing. */
export class StoredTry {
	readonly #files: TryFiles;
	#entries: TranscriptEntry[] | undefined;

	constructor(readonly earlier: EarlierTry) {
		this.#files = new TryFiles(earlier.directory, earlier.trial, earlier.tryNumber);
	}

	get entries(): TranscriptEntry[] {
		const {ending, result, conditions} = this.earlier;
		// A replay writes these into a transcript of today, whose readers go by the fields alone.
		const isOld = isOfFirstRelease({conditions: [conditions]});
		this.#entries ??= [...this.#files.entries()].map(entry => this.#withImages(isOld ? upgradeEntry(entry) : entry));
		const last = ending.requests?.at(-1);
		if (this.#entries.length < (last?.to ?? last?.from ?? Math.min(1, result.spend.calls))) {
			throw new LostRecord('its transcript is missing');
		}

		return this.#entries;
	}

	/** The answer to a request, and the entries that it wrote, as they would be in a workspace at another place. */
	recall(record: RequestRecord, here: Whereabouts): {answer: Recalled; entries: TranscriptEntry[]} {
		const {reply, textLine, packedText, from, to, outside, workspace, ports} = record;
		const entries = this.entries.slice(from, to);
		const ownText = packedText === undefined ? reply!.text : this.#files.packedText(packedText);
		const text = textLine === undefined ? ownText : this.entries[textLine]?.text;
		const hasUnreadable = entries.some(entry => entry.kind === 'note' && entry.topic === 'unreadable');
		if (text === undefined || hasUnreadable) {
			throw new LostRecord('its transcript is damaged');
		}

		const moved = movedTo({reply: {...reply!, text}, entries}, record, here);
		const changes = record.changes === undefined ? undefined : this.#changesIn(record.changes);
		return {answer: {reply: moved.reply, changes, outside, workspace, ports}, entries: moved.entries};
	}

	/** Copies the try's diff, attachments and recorded changes. */
	copyTo(output: string, {isGradedAgain = false} = {}): void {
		// A try that was graded again has its own attachments, and may have written its own record.
		const isOwn = (relative: string): boolean =>
			isGradedAgain && (relative.split('/')[0] === 'attachments' || fs.existsSync(path.join(output, relative)));
		const {ending, result, upgradedChanges} = this.earlier;
		const named = [
			result.evidence?.diff,
			...(ending.attachments ?? []).map(({file}) => file),
			...(upgradedChanges ? [] : (ending.requests ?? [])).map(({changes}) => changes),
		];
		const missing = named.find(file => file !== undefined && !isOwn(file) && !this.#files.locate(file));
		if (missing) {
			throw new LostRecord(`its file ${missing} is missing`);
		}

		const folder = this.#files.locate('.');
		if (folder) {
			writeTree(readTree(folder, isOwn), output);
		}
	}

	/** It is in Base64, and empty if the file ends before it, or is missing. */
	readPart(relative: string, offset: number): string {
		const file = this.#files.locate(relative);
		return file !== undefined && fs.statSync(file).isFile() ? readPart(file, offset, partBytes) : '';
	}

	#changesIn(file: string): string {
		return this.earlier.upgradedChanges?.[file]?.() ?? this.#read(file).toString();
	}

	/** An image is stored once for its run, so the new run needs its content. */
	#withImages(entry: StoredEntry): TranscriptEntry {
		if (entry.kind === 'user' && entry.head !== undefined) {
			throw new LostRecord('a part of its transcript is missing');
		}

		const images = (entry.kind === 'user' ? entry.images : undefined)?.map(({mediaType, file}) => ({
			mediaType,
			data: this.#read(path.resolve(this.earlier.directory, file)).toString('base64'),
		}));
		const whole = images ? {...entry, images} : entry;
		// eslint-disable-next-line @typescript-eslint/no-unsafe-type-assertion -- It was checked as it came off the disk.
		return whole as TranscriptEntry;
	}

	#read(relative: string): Buffer {
		const file = this.#files.locate(relative);
		const stats = file === undefined ? undefined : fs.statSync(file);
		// Text and base64 take more room as JSON than the files did.
		if (!stats?.isFile() || stats.size > 6 * limits.recordBytes) {
			throw new LostRecord(`its file ${path.basename(relative)} is missing`);
		}

		return fs.readFileSync(file!);
	}
}

function movedTo<Data>(data: Data, before: Whereabouts, now: Whereabouts): Data {
	return now.workspace === undefined ? data : mapStrings(data, text => relocate(text, before, now));
}
