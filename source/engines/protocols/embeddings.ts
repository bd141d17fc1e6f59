import {readOpenAiUsage} from './openai-usage.js';
import {objectOf, type Protocol, type Reading} from './protocol.js';

/** OpenAI's embeddings, which agents use to search. They cost input alone. */
export const embeddingsProtocol: Protocol = {
	name: 'embeddings',
	inspect: ({input}) => ({parts: [input], ownCap: 0, offersTools: false}),
	told: () => [],
	withinGrant: request => request,
	newReader(engine) {
		let reading: Reading = {text: '', toolCalls: []};
		return {
			take({usage}) {
				reading = {...reading, stop: 'done', ...readOpenAiUsage(objectOf(usage), engine)};
				return '';
			},
			reading: () => reading,
		};
	},
};
