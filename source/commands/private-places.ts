import os from 'node:os';
import path from 'node:path';
import type {RunState} from '../core/results/state.js';

type Replacement = [place: string, shown: string];

/** Hides where runs were made: their benches' folders, this user's home, and the hosts that served their models. */
export function placeHider(roots: string[], states: RunState[]): (text: string) => string {
	const folders: Replacement[] = [...roots.map((root): Replacement => [root, '.']), [os.homedir(), '~']];
	const hosts = new Set(states.flatMap(state => addressesOf(state)).flatMap(address => namesOfHost(address)));
	const replacements = [
		// A folder at the top of the disk, such as /root or /app, is no one's private name.
		...folders.filter(([folder]) => folder.split(path.sep).length > 2),
		...[...hosts].map((host): Replacement => [host, '[host]']),
	]
		// Markdown escapes an underscore.
		.flatMap(([place, shown]) =>
			[...new Set([place, place.replaceAll('_', String.raw`\_`)])].map((spelling): Replacement => [spelling, shown]),
		)
		.toSorted((a, b) => b[0].length - a[0].length);
	return text => {
		for (const [place, shown] of replacements) {
			text = text.replaceAll(place, (found: string, at: number, whole: string) =>
				/[\w-]/.test(whole[at + found.length] ?? '') ? found : shown,
			);
		}

		return text;
	};
}

function addressesOf({plan, conditions}: RunState): string[] {
	return [
		...plan.cells.flatMap(({engine}) => engine?.baseUrl ?? []),
		...[plan.settings, ...conditions].flatMap(({addresses = {}}) => Object.values(addresses)),
		...conditions.flatMap(({overrides}) => overrides.memoryUrl ?? []),
	];
}

/** A host such as `gpu` is also a word, so it is known only by its port or its scheme. */
function namesOfHost(address: string): string[] {
	if (!URL.canParse(address)) {
		return [];
	}

	const {host, hostname, protocol} = new URL(address);
	if (/^(?:|localhost|127\.[\d.]+|\[::1])$/.test(hostname)) {
		return [];
	}

	if (hostname.includes('.')) {
		return [hostname];
	}

	return [host === hostname ? `${protocol}//${host}` : host];
}
