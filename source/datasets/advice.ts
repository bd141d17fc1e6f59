import fs from 'node:fs';
import path from 'node:path';
import {embeddingsProblem} from '../engines/embedder.js';
import type {Cell, Measure} from '../plan/plan.js';
import {plural} from '../support/format.js';
import {shownPath} from '../support/paths.js';
import type {DescribedDataset} from './choice.js';
import type {CellSetup} from './executor.js';
import type {Intake} from './intake.js';
import {textIn} from './prompt.js';

export type Situation = {
	name: string;
	cells: Cell[];
	setups: CellSetup[];
	intake: Intake;
	engines: DescribedDataset['engines'];
	measures: Measure[];
	isConversation: boolean;
	/** Some measure or scenario has a use for a judge. */
	takesJudge: boolean;
	attachments: string[];
};

const present = (lines: Array<string | false | undefined>): string[] => lines.filter(line => typeof line === 'string');

/** What keeps a dataset's run from starting. */
export function datasetProblems({name, cells, setups, intake, engines, isConversation}: Situation): string[] {
	const command = cells.find(({agent}) => agent.type === 'command' || agent.type === 'preset');
	return present([
		cells.some(({agent, engine}) => agent.type === 'builtin' && !engine) && 'A dataset needs a subject: pass --model <provider>/<id>, --provider <name> or --agent \'<command>\'.',
		isConversation && command && `${name} cannot run the command "${command.id}": its agent must answer a simulated user turn by turn and call tools that live in trialgrid, `
		+ 'and a command gets one prompt and can do neither. Use --model, or a function as the agent.',
		isConversation && !command && !engines.user && cells.some(({agent}) => agent.type === 'function') && `${name} needs a model to play the user: pass --user-model <provider>/<id>.`,
		isConversation && cells.some(({agent}) => Array.isArray(agent.tools) || Array.isArray(agent.workspaceTools)) && `${name} brings its own tools, so its agent can have no others.`,
		engines.embeddings && embeddingsProblem(engines.embeddings),
		intake.counts.histories === 0 && setups.some(({memory}) => memory !== 'full') && `No scenario of ${name} has a history, so memory would change nothing. Try locomo or longmemeval.`,
	]);
}

export function datasetWarnings({name, setups, intake: {counts}, engines, measures, isConversation, takesJudge, attachments}: Situation): string[] {
	const missing = attachments.filter(file => !fs.existsSync(file));
	const unseen = setups.every(({hasWorkspace}) => hasWorkspace) ? [] : attachments.filter(file => !missing.includes(file) && textIn(file) === undefined);
	return present([
		measures.length === 0 && `${name} hides its answers, so this run is not scored. --output saves the answers that it gets.`,
		missing.length > 0 && `${plural(missing.length, 'attachment')} cannot be found, such as ${shownPath(missing[0]!)}. Their trials will be unscored, and cost nothing.`,
		unseen.length > 0 && `${plural(unseen.length, 'attachment')} cannot be shown as text, such as ${path.basename(unseen[0]!)}. A model with no tools must answer without.`,
		counts.needingJudge > 0 && !engines.judge && `The reward of ${plural(counts.needingJudge, 'task')} needs a judge. Without --judge they can fail, but never pass: they are then unscored.`,
		engines.judge && !takesJudge && `${name} is scored by rule, so the judge is not used.`,
		engines.user && !isConversation && `${name} has no simulated user, so that model is not used.`,
		engines.embeddings && !setups.some(({memory}) => memory === 'on') && 'No cell has memory on, so the embedding model is not used. --baseline adds one.',
	]);
}
