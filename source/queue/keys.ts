import type {Redis} from 'ioredis';

/** The ids of the runs that want workers. */
export const runsKey = 'trialgrid:runs';

/** All of a run's keys begin with this, and BullMQ's too. */
export const runPrefix = (run: string): string => `trialgrid:run:${run}`;
export const noticeKey = (run: string): string => `${runPrefix(run)}:notice`;
export const inboxKey = (run: string, party: string): string => `${runPrefix(run)}:inbox:${party}`;
export const packKey = (name: string): string => `trialgrid:pack:${name}`;

export const jobQueue = 'trials';
export const runnerParty = 'runner';

export async function removeRunKeys(redis: Redis, run: string): Promise<void> {
	await redis.srem(runsKey, run);
	for await (const keys of redis.scanStream({match: `${runPrefix(run)}:*`, count: 1000}) as AsyncIterable<string[]>) {
		if (keys.length > 0) {
			await redis.unlink(keys);
		}
	}
}
