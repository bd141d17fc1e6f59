import type {EngineSpec} from '../plan/plan.js';

type Provider = {title: string; baseUrl: string; keyVariables: string[]; urlVariable: string};

export const providers: Record<Exclude<EngineSpec['provider'], 'mock'>, Provider> = {
	openai: {
		title: 'OpenAI', baseUrl: 'https://api.openai.com/v1', keyVariables: ['OPENAI_API_KEY'], urlVariable: 'OPENAI_BASE_URL',
	},
	openrouter: {
		title: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1', keyVariables: ['OPENROUTER_API_KEY'], urlVariable: 'OPENROUTER_BASE_URL',
	},
};

export type Access = {baseUrl: string; keyVariable?: string; key?: string; needsKey: boolean};

/** Where a hosted engine is, and how to get in. */
export function accessTo(engine: EngineSpec, environment: NodeJS.ProcessEnv): Access | undefined {
	if (engine.provider === 'mock') {
		return;
	}

	const provider = providers[engine.provider];
	const valueOf = (name: string): string | undefined => environment[name]?.trim() === '' ? undefined : environment[name]?.trim();
	const baseUrl = (engine.baseUrl ?? valueOf(provider.urlVariable) ?? provider.baseUrl).replace(/\/+$/, '');
	if (engine.apiKeyEnv === false) {
		return {baseUrl, needsKey: false};
	}

	const keyVariable = engine.apiKeyEnv ?? provider.keyVariables.find(name => valueOf(name)) ?? provider.keyVariables[0]!;
	return {
		baseUrl, keyVariable, key: valueOf(keyVariable), needsKey: engine.apiKeyEnv !== undefined || baseUrl === provider.baseUrl,
	};
}

export function isOpenRouter({provider, baseUrl}: EngineSpec): boolean {
	return provider === 'openrouter' || baseUrl?.startsWith('https://openrouter.ai/') === true;
}
