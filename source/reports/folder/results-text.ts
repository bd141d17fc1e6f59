import * as z from 'zod';
import {safeLine} from '../../support/safe-text.js';
import type {Column} from '../table.js';

const figure = z.number().nullable();
const range = z.tuple([z.number(), z.number()]).nullish();

/** What is shown of a results.json, whether ours or zeph-bench's. */
export const savedResultsSchema = z.looseObject({
	dataset: z.string(),
	model: z.string(),
	run_id: z.string(),
	started_at: z.string(),
	finished_at: z.string(),
	status: z.string(),
	metric: z.object({name: z.string(), description: z.string().nullable()}).nullish(),
	aggregate: z.looseObject({
		total: z.number(), expected: z.number().optional(), scored: z.number().optional(), mean_score: figure, median_score: figure, stddev: figure, interval: range, bounds: range, exact_match: z.number(), error_count: z.number(),
	}),
	categories: z.record(z.string(), z.looseObject({
		n: z.number(), missing: z.number(), mean: figure, bounds: range,
	})).optional(),
	mean_of_categories: z.looseObject({mean: figure}).nullish(),
	results: z.array(z.looseObject({
		scenario_id: z.string(), score: figure, response_excerpt: z.string(), error: z.string().nullish(),
	})),
});

export type SavedResults = z.infer<typeof savedResultsSchema>;

export const decimals = (value: number | null): string => value?.toFixed(4) ?? '–';

const rangeText = (ends: [number, number]): string => ends.map(end => decimals(end)).join(' to ');

export function resultsFacts({model, run_id, status, started_at, finished_at, metric, aggregate, mean_of_categories}: SavedResults): string[] {
	const {total, expected = total, scored = total, mean_score, median_score, stddev, interval, bounds, exact_match, error_count} = aggregate;
	return [
		`Model: ${model}`,
		`Run ID: ${run_id}`,
		`Status: ${status}`,
		`Started: ${started_at}`,
		`Finished: ${finished_at || '–'}`,
		metric && `Metric: ${metric.name}. ${metric.description ?? ''}`,
		`Mean score: ${decimals(mean_score)} (median ${decimals(median_score)}, stddev ${decimals(stddev)})`,
		`Scored: ${scored} of ${expected}${bounds && scored < expected ? `; with the rest, the mean lies from ${rangeText(bounds)}` : ''}`,
		interval && `95% interval: ${rangeText(interval)}`,
		mean_of_categories && `Mean of the types: ${decimals(mean_of_categories.mean)}`,
		`Exact match: ${exact_match}/${scored}`,
		`Errors: ${error_count}`,
	].filter(fact => typeof fact === 'string').map(fact => safeLine(fact));
}

/** The categories' table, where there are any, and the scenarios'. */
export function resultsTables({categories = {}, results}: SavedResults): Column[][] {
	const rows = Object.entries(categories);
	const byCategory: Column[] = [
		{title: 'category', cells: rows.map(([name]) => safeLine(name))},
		{title: 'score', cells: rows.map(([, summary]) => decimals(summary.mean)), align: 'right'},
		{title: 'scored', cells: rows.map(([, {n, missing, bounds}]) => `${n} of ${n + missing}${missing > 0 && bounds ? ` (${rangeText(bounds)})` : ''}`), align: 'right'},
	];
	return [...(rows.length > 0 ? [byCategory] : []), [
		{title: 'scenario_id', cells: results.map(result => safeLine(result.scenario_id))},
		{title: 'score', cells: results.map(result => decimals(result.score)), align: 'right'},
		{title: 'response_excerpt', cells: results.map(result => safeLine(result.response_excerpt))},
		{title: 'error', cells: results.map(result => safeLine(result.error ?? '').slice(0, 200))},
	]];
}
