import type {EngineSpec} from '../plan/plan.js';
import {raise} from '../trial/fault.js';
import type {Model} from './conversation.js';
import {ownFailing} from './failure.js';
import {request} from './http.js';
import {chatProtocol} from './protocols/chat.js';
import {geminiProtocol} from './protocols/gemini.js';
import {messagesProtocol} from './protocols/messages.js';
import {accessTo, missingKeyMessage} from './providers.js';
import {callWithRetries, providerFault} from './retries.js';
import type {TrialScope} from './scope.js';

export function hostedModel(engine: EngineSpec, {meter, link, environment}: TrialScope): Model {
	const access = accessTo(engine, environment)!;
	if (access.needsKey && !access.key) {
		raise(link, {kind: 'boot', cause: 'harness', message: missingKeyMessage(access.keyVariable!, engine.model)}, 'cell');
	}

	const protocol = {anthropic: messagesProtocol, google: geminiProtocol}[engine.provider as string] ?? chatProtocol;
	const url = access.urlFor(protocol.pathFor(engine.model));
	const headers = {...access.headers, ...(protocol === messagesProtocol && {'anthropic-version': '2023-06-01'})};

	return async conversation => {
		const exchange = await callWithRetries({
			engine, role: conversation.role, protocol, body: protocol.buildRequest(conversation, engine), send: async body => request(url, headers, JSON.stringify(body)),
		}, meter, link);
		return exchange.type === 'replied' ? exchange.reply : ownFailing(exchange.failure) ?? raise(link, providerFault(engine.model, exchange.failure));
	};
}
