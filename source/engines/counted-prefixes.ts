import {createHash} from 'node:crypto';

export type InputEstimate = {
	/** No tokenizer makes more than a token of a byte. */
	worst: number;
	likely: number;
	/** Notes the provider's count for this request, for the requests that will extend it. */
	remember: (tokens: number) => void;
};

// Room for what a provider wraps around the messages, which no byte of a short request pays for.
const framingTokens = 64;

/** Knows how many tokens the provider counted for each request so far, so that only new bytes are guessed at. */
export class CountedPrefixes {
	readonly #tokens = new Map<string, number>();

	estimate(model: string, parts: unknown[]): InputEstimate {
		const hash = createHash('sha256').update(model);
		let digest = '';
		let counted = 0;
		let newBytes = 0;
		for (const part of parts) {
			const text = JSON.stringify(part) ?? '';
			digest = hash.update(text).copy().digest('base64');
			const known = this.#tokens.get(digest);
			counted = known ?? counted;
			newBytes = known === undefined ? newBytes + Buffer.byteLength(text) : 0;
		}

		return {
			worst: counted + newBytes + framingTokens,
			likely: counted + Math.ceil(newBytes / 4),
			remember: tokens => {
				this.#tokens.set(digest, tokens);
			},
		};
	}
}
