import {setTimeout as delay} from 'node:timers/promises';
import type {Redis} from 'ioredis';
import type {Frame} from './channel.js';
import {isConnected, tryTo} from './connect.js';
import {inboxKey} from './keys.js';
import type {Lease} from './lease.js';

const blockSeconds = 5;
const framesAtOnce = 100;

export type MailboxOptions = {redis: Redis; run: string; party: string; lease: Lease; take: (frame: Frame, bytes: number) => void};

/** One party's list on the server, and its way to the others'. It may lose frames: a `Channel` makes up for that. */
export class Mailbox {
	readonly #reader: Redis;
	#isClosed = false;

	constructor(private readonly options: MailboxOptions) {
		this.#reader = options.redis.duplicate().on('error', () => undefined);
		void this.#listen();
	}

	post(party: string, frame: string): void {
		const {redis, run, lease} = this.options;
		const key = inboxKey(run, party);
		if (isConnected(redis)) {
			tryTo(redis.pipeline().rpush(key, frame).pexpire(key, lease.keepMs).exec());
		}
	}

	close(): void {
		this.#isClosed = true;
		this.#reader.disconnect();
	}

	async #listen(): Promise<void> {
		while (!this.#isClosed) {
			for (const text of await this.#read()) {
				const frame = frameIn(text);
				if (frame && !this.#isClosed) {
					this.options.take(frame, text.length);
				}
			}
		}
	}

	async #read(): Promise<string[]> {
		const {run, party, lease} = this.options;
		const key = inboxKey(run, party);
		try {
			// The second runs as soon as the first is answered, so a backlog costs no round trips.
			const [first, rest] = await Promise.all([this.#reader.blpop(key, blockSeconds), this.#reader.lpop(key, framesAtOnce)]);
			return [...first?.slice(1) ?? [], ...rest ?? []];
		} catch {
			await delay(lease.beatMs, undefined, {ref: false});
			return [];
		}
	}
}

function frameIn(text: string): Frame | undefined {
	try {
		const frame = JSON.parse(text) as Frame;
		return typeof frame.from === 'string' && Number.isInteger(frame.first) && Number.isInteger(frame.received) && Array.isArray(frame.messages) ? frame : undefined;
	} catch {
		return undefined;
	}
}
