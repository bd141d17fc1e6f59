/** A mistake of the user's: printed without a stack, with exit code 2. */
export class InputError extends Error {
	override name = 'InputError';
}

export function messageOf(error: unknown): string {
	return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
	return (error as NodeJS.ErrnoException | undefined)?.code;
}
