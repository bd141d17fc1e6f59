import {specOf} from '../../engines/connect.js';
import type {Engine} from '../../engines/define.js';
import {hashOf} from '../../plan/hash.js';
import type {BenchConfig} from '../api/define-bench.js';
import type {DescribedCell} from '../description.js';
import type {ConfigPath} from '../syntax/config-nodes.js';
import {
	resolveCell, toEngine, type Axis, type ResolvedCell,
} from './matrix.js';

export function everyPick(axes: Axis[]): number[][] {
	let picks: number[][] = [[]];
	for (const {values} of axes) {
		picks = picks.flatMap(earlier => values.map((_, index) => [...earlier, index]));
	}

	return picks;
}

export function describeCells(config: BenchConfig, axes: Axis[]): DescribedCell[] {
	const names = axes.map(axis => namesOn(axis));
	return everyPick(axes).map(picks => {
		const cell = resolveCell(config, axes, picks);
		const {agent, engine, values} = cell;
		const labels = axes.map(({key}, index) => key === 'model' || key === 'agent' ? names[index]![picks[index]!]! : `${key.replace(/^agent\./, '')}=${names[index]![picks[index]!]}`);
		const ownValues = Object.entries(values).filter(([key]) => !/^(?:model$|agent(?:$|\.))/.test(key));
		const data = plainData({engine, agent, values: Object.fromEntries(ownValues)});
		return {
			id: labels.join(',') || (agent.name ?? (engine ? engineName(engine) : 'default')),
			axes: Object.fromEntries(axes.map(({key}, index) => [key, names[index]![picks[index]!]!])),
			engine: engine && specOf(engine),
			agent: {...plainData({...agent, kind: undefined}).data as object, type: agent.type},
			picks,
			dataHash: hashOf(data.data),
			codePaths: codePathsOf(cell, config, axes, picks),
		};
	});
}

const engineName = (engine: Engine): string => engine.name ?? engine.model;

/** A short name for each value, numbered where two would share one. */
function namesOn({key, values}: Axis): string[] {
	const names = values.map((value, index) => key === 'model' ? engineName(toEngine(value as Engine)) : shortName(value, key, index));
	return names.map((name, index) => {
		const earlier = names.slice(0, index).filter(other => other === name).length;
		return earlier === 0 ? name : `${name}-${earlier + 1}`;
	});
}

function shortName(value: unknown, key: string, index: number): string {
	if ((value as Engine | undefined)?.kind === 'engine') {
		return engineName(value as Engine);
	}

	const name: unknown = Object(value) === value ? (value as {name?: unknown}).name ?? (value as {id?: unknown}).id : String(value);
	if (typeof name === 'string' && name !== '' && name.length <= 40 && !name.includes('\n')) {
		return name;
	}

	return key === 'agent' ? 'agent' : `#${index + 1}`;
}

function codePathsOf({values}: ResolvedCell, config: BenchConfig, axes: Axis[], picks: number[]): ConfigPath[] {
	const varying = axes.map(({key}, index): [ConfigPath, unknown] => [['matrix', key, picks[index]!], values[key]]);
	const fixed = (['model', 'agent'] as const).filter(key => !axes.some(axis => axis.key === key)).map((key): [ConfigPath, unknown] => [[key], config[key]]);
	return [...varying, ...fixed].filter(([, value]) => plainData(value).hasCode).map(([path]) => path);
}

/** JSON that tells values apart. A function's text depends on the bundler, so it is hashed from the source instead. */
export function plainData(root: unknown): {data: unknown; hasCode: boolean} {
	let hasCode = false;
	const convert = (value: unknown, parents: unknown[]): unknown => {
		if (typeof value === 'function' || (value as Record<string, unknown> | undefined)?.['~standard'] !== undefined) {
			hasCode = true;
			return '[code]';
		}

		if (typeof value !== 'object' || value === null || value instanceof RegExp || value instanceof URL) {
			return typeof value === 'bigint' || (typeof value === 'object' && value) ? (value as bigint).toString() : value;
		}

		if (parents.includes(value) || value instanceof Date) {
			return value instanceof Date ? value.toJSON() : '[cycle]';
		}

		const inner = (item: unknown): unknown => convert(item, [...parents, value]);
		return Symbol.iterator in value
			? [...value as Iterable<unknown>].map(item => inner(item))
			: Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
	};

	return {data: convert(root, []), hasCode};
}
