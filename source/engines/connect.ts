import type {EngineSpec} from '../plan/plan.js';
import type {TrialLink} from '../trial/link.js';
import type {Model} from './conversation.js';
import type {Engine} from './define.js';
import {hostedModel} from './hosted-model.js';
import type {Meter} from './meter.js';
import {mockModel} from './mock-model.js';

export type TrialScope = {link: TrialLink; meter: Meter; task: string; attempt: number};

export function connect(engine: Engine, {link, meter, task, attempt}: TrialScope): Model {
	return engine.provider === 'mock' ? mockModel(engine, meter, {task, attempt}) : hostedModel(specOf(engine), meter, link);
}

/** The part of an engine that is plain data. */
export function specOf(engine: Engine): EngineSpec {
	const {provider, model} = engine;
	return provider === 'mock'
		? {provider, model}
		: {
			provider, model, baseUrl: engine.baseUrl, apiKeyEnv: engine.apiKeyEnv,
		};
}
