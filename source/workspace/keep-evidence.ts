import fs from 'node:fs';
import path from 'node:path';
import type {Evidence} from '../journal/events.js';
import {redactText, type Secrets} from '../support/secrets.js';
import {findChanges} from './changes.js';
import {baselineOf, workspaceOf, type WorldPlace} from './layout.js';
import {createPatch} from './patch.js';
import {copyTree, removeTree} from './tree.js';

export type EvidenceRequest = WorldPlace & {output: string; retain: boolean; hasFinishedSetup: boolean; secrets: Secrets};

/** Saves what an ended trial changed, and clears its world away. */
export function keepEvidence(request: EvidenceRequest): Evidence {
	const {directory, output, secrets} = request;
	try {
		const changes = request.hasFinishedSetup ? findChanges(baselineOf(request), workspaceOf(request)) : [];
		const {text, leftOut} = createPatch(changes);
		const evidence: Evidence = {changedFiles: changes.length};
		if (text) {
			evidence.diff = 'diff.patch';
			fs.mkdirSync(output, {recursive: true});
			fs.writeFileSync(path.join(output, evidence.diff), redactText(text, secrets));
		}

		if (leftOut.length > 0) {
			evidence.problem = `The diff cannot hold ${leftOut.slice(0, 5).join(', ')}${leftOut.length > 5 ? ', …' : ''}, so the workspace is kept.`;
		}

		if (request.retain || leftOut.length > 0) {
			evidence.workspace = 'workspace';
			copyTree(workspaceOf(request), path.join(output, evidence.workspace));
		}

		return evidence;
	} finally {
		removeTree(directory);
	}
}
