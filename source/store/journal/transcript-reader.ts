import * as z from 'zod';
import {tokensSchema} from '../../core/events.js';

// The last moment that a Date can hold.
const at = z.number().min(0).max(8.64e15).optional();

const entrySchema = z.discriminatedUnion('kind', [
	z.looseObject({
		at,
		kind: z.enum(['system', 'user']),
		text: z.string(),
		head: z.string().optional(),
		byAgent: z.boolean().optional(),
		images: z.array(z.object({mediaType: z.string(), file: z.string()})).optional(),
		isClipped: z.boolean().optional(),
	}),
	z.looseObject({
		at,
		kind: z.literal('tool'),
		id: z.string().optional(),
		name: z.string(),
		text: z.string(),
		failed: z.boolean(),
		isClipped: z.boolean().optional(),
		durationMs: z.number().optional(),
		input: z.string().optional(),
	}),
	z.looseObject({
		at,
		kind: z.literal('note'),
		topic: z.string(),
		text: z.string(),
		isClipped: z.boolean().optional(),
		input: z.string().optional(),
		isInputClipped: z.boolean().optional(),
		failed: z.boolean().optional(),
		isFull: z.boolean().optional(),
	}),
	z.looseObject({
		at,
		kind: z.literal('assistant'),
		text: z.string(),
		reasoning: z.string().optional(),
		toolCalls: z.array(z.object({id: z.string(), name: z.string(), input: z.string()})),
		role: z.string(),
		model: z.string(),
		outcome: z.string(),
		tokens: tokensSchema,
		costUsd: z.number().nullable(),
	}),
]);

/** An entry as it is read back: what is shown of it is checked, and the rest is passed on. */
export type StoredEntry = z.infer<typeof entrySchema>;

/**
A line that cannot be read becomes a note that says so, and hides no other line.
`undefined` stands for a line that was too long to hold.
*/
export function parseEntry(line: string | undefined): StoredEntry {
	try {
		return entrySchema.parse(JSON.parse(line ?? ''));
	} catch {
		return {
			kind: 'note',
			topic: 'unreadable',
			text: `This entry is ${line === undefined ? 'too large to show' : 'damaged'}.`,
		};
	}
}
