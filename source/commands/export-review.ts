import process from 'node:process';
import {listed} from '../core/plan/differences.js';
import type {RunState} from '../core/results/state.js';
import {benchRootOfRun} from '../store/journal/layout.js';
import {benchEnvironment} from '../support/environment.js';
import {review, type Finding} from '../support/review.js';
import {safeText} from '../support/safe-text.js';
import {findSecrets, isWordLike, type Secrets} from '../support/secrets.js';
import {printToStderr} from './output.js';
import {placeHider} from './private-places.js';

type PlacedFinding = Finding & {place: string};

const mostListed = 30;

/** The review of one export. All that goes into a page, a trajectory or a study's files passes through `clean`. */
export class ExportReview {
	readonly #findings = new Map<string, PlacedFinding>();
	readonly #known: Secrets;
	readonly #hidePlaces: (text: string) => string;

	constructor(runDirectories: string[], states: RunState[]) {
		const roots = [...new Set(runDirectories.map(directory => benchRootOfRun(directory)))];
		const secrets = roots.flatMap(root => findSecrets(benchEnvironment(root, process.env), []));
		// A plain word that is still in a record is one that the author wrote.
		this.#known = secrets.filter(({value}) => !isWordLike(value));
		this.#hidePlaces = placeHider(roots, states);
	}

	get hasFindings(): boolean {
		return this.#findings.size > 0;
	}

	get hasSecret(): boolean {
		return [...this.#findings.values()].some(({isSecret}) => isSecret);
	}

	/** `place` and `field` say where the data is from, for the findings. */
	clean<Data>(data: Data, place: string, field = ''): Data {
		const report = (finding: Finding): void => {
			this.#findings.set(`${place} ${finding.field} ${finding.kind}`, {...finding, place});
		};

		return review(data, {known: this.#known, hidePlaces: this.#hidePlaces, report}, field);
	}

	printFindings(): void {
		printToStderr(
			safeText(
				this.hasFindings
					? `Redaction review:\n${listed(findingLines([...this.#findings.values()]), mostListed)}`
					: 'Redaction review: nothing looks like a secret or a personal detail.',
			),
		);
	}
}

/** One line for each kind of thing in each field, secrets first. */
function findingLines(findings: PlacedFinding[]): string[] {
	const groups = new Map<string, string[]>();
	for (const {isSecret, kind, field, hint, place} of findings.toSorted(
		(a, b) => Number(b.isSecret) - Number(a.isSecret),
	)) {
		const title = `${isSecret ? 'secret  ' : 'personal'}  ${field}: ${kind}`;
		const places = groups.get(title);
		if (places) {
			places.push(place);
		} else {
			groups.set(title, [hint === undefined ? place : `${place} ("${hint}")`]);
		}
	}

	return [...groups].map(
		([title, places]) => `${title}, in ${places[0]}${places.length > 1 ? ` and ${places.length - 1} more` : ''}`,
	);
}
