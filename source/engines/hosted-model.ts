import type {EngineSpec} from '../plan/plan.js';
import {raise} from '../trial/fault.js';
import type {Conversation, Model} from './conversation.js';
import {ownFailing, refusesTemperature} from './failure.js';
import {request} from './http.js';
import type {Exchange} from './meter.js';
import {chatProtocol} from './protocols/chat.js';
import {geminiProtocol} from './protocols/gemini.js';
import {messagesProtocol} from './protocols/messages.js';
import {accessTo, missingKeyMessage} from './providers.js';
import {callWithRetries, providerFault} from './retries.js';
import type {TrialScope} from './scope.js';

// Which models take no temperature changes too often for a list. A refusal costs nothing.
const takingNoTemperature = new Set<string>();

export function hostedModel(engine: EngineSpec, {meter, link, environment, signal, steadyRoles}: TrialScope): Model {
	const access = accessTo(engine, environment)!;
	if (access.needsKey && !access.key) {
		raise(link, {kind: 'boot', cause: 'harness', message: missingKeyMessage(access.keyVariable!, engine.model)}, 'cell');
	}

	const protocol = {anthropic: messagesProtocol, google: geminiProtocol}[engine.provider as string] ?? chatProtocol;
	const url = access.urlFor(protocol.pathFor(engine.model));
	const headers = {...access.headers, ...(protocol === messagesProtocol && {'anthropic-version': '2023-06-01'})};

	const call = async (conversation: Conversation): Promise<Exchange> => callWithRetries({
		engine, role: conversation.role, protocol, body: protocol.buildRequest(conversation, engine), send: async body => request(url, headers, JSON.stringify(body), signal), unwanted: signal,
	}, meter, link);
	return async conversation => {
		const kind = `${url} ${engine.model} ${conversation.reasoningEffort}`;
		const isSteadied = conversation.temperature === undefined && steadyRoles?.includes(conversation.role) === true && !takingNoTemperature.has(kind);
		let exchange = await call(isSteadied ? {...conversation, temperature: 0} : conversation);
		if (isSteadied && exchange.type === 'failed' && refusesTemperature(exchange.failure)) {
			takingNoTemperature.add(kind);
			exchange = await call(conversation);
		}

		return exchange.type === 'replied' ? exchange.reply : ownFailing(exchange.failure) ?? raise(link, providerFault(engine.model, exchange.failure));
	};
}
