import {Agent, type AgentDefinition} from '../../agents/define.js';
import type {Engine} from '../../engines/define.js';
import {engineNamed} from '../../engines/engine-named.js';
import type {BenchConfig, WorkspaceConfig} from '../api/define-bench.js';

export type Axis = {key: string; values: readonly unknown[]};

export type ResolvedCell = {engine?: Engine; agent: AgentDefinition; values: Record<string, unknown>};

/** `models`, from the command line, take the place of the bench's own. */
export function axesOf({matrix}: BenchConfig, models: string[] | undefined): Axis[] {
	return Object.entries({...matrix, ...(models && {model: models})}).map(([key, values]) => ({key, values}));
}

export const toEngine = (model: Engine | string): Engine => typeof model === 'string' ? engineNamed(model) : model;

export function resolveCell(config: BenchConfig, axes: Axis[], picks: number[]): ResolvedCell {
	const values = Object.fromEntries(axes.map(({key, values: choices}, index) => [key, choices[picks[index]!]]));
	const model = (values.model ?? config.model) as Engine | string | undefined;
	const engine = model === undefined ? undefined : toEngine(model);
	let agent = (values.agent ?? config.agent ?? Agent()) as AgentDefinition;
	for (const [key, value] of Object.entries(values).filter(([name]) => name.startsWith('agent.'))) {
		agent = withValueAt(agent, key.split('.').slice(1), value) as AgentDefinition;
	}

	return {engine, agent, values: {...values, model: engine}};
}

function withValueAt(target: unknown, [key, ...rest]: string[], value: unknown): unknown {
	if (key === undefined) {
		return value;
	}

	const copy = (Array.isArray(target) ? [...target as unknown[]] : {...target as object}) as Record<string, unknown>;
	copy[key] = withValueAt(copy[key], rest, value);
	return copy;
}

/** A task's own workspace settings over the bench's. */
export function workspaceFor({workspace: shared}: BenchConfig, own: string | WorkspaceConfig | undefined): WorkspaceConfig {
	const [base, over] = [shared, own].map((config): WorkspaceConfig => typeof config === 'string' ? {source: config} : config ?? {}) as [WorkspaceConfig, WorkspaceConfig];
	return {source: over.source ?? base.source, files: (base.files ?? over.files) && {...base.files, ...over.files}, tests: {...base.tests, ...over.tests}};
}
