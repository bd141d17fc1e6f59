import type {Overrides, Plan} from '../plan/plan.js';
import type {QueueAddress} from '../queue/address.js';
import {connect} from '../queue/connect.js';
import {packRun} from '../queue/runner/notice.js';
import {QueueFleet} from '../queue/runner/queue-fleet.js';
import type {OpenSource} from './open-source.js';

export type OpenQueue = {
	address: string;
	packBytes?: number;
	problems: string[];
	warnings: string[];
	/** Asks for workers. Only where there is no problem. */
	start: () => Promise<QueueFleet>;
	close: () => Promise<void>;
};

/** Packs a source and reaches the server, which is told nothing yet. */
export async function openQueue(address: QueueAddress, source: OpenSource, plan: Plan, overrides: Overrides): Promise<OpenQueue> {
	const {packed, problems, warnings} = await packRun({
		...source, plan, overrides, parts: source.parts(),
	});
	const redis = await connect(address);
	let fleet: QueueFleet | undefined;
	return {
		address: address.shown,
		packBytes: packed?.notice.pack.bytes,
		problems,
		warnings,
		async start() {
			fleet = new QueueFleet({
				redis, address: address.shown, packed: packed!, setsConcurrency: overrides.concurrency === undefined,
			});
			await fleet.open();
			return fleet;
		},
		async close() {
			const closing = fleet?.close();
			fleet = undefined;
			await closing;
			redis.disconnect();
		},
	};
}
