import type {Fault} from '../core/events.js';
import type {Doing} from '../core/results/feed.js';
import {faultAt, type Phase, type Stage} from '../core/trial/phases.js';
import {formatDuration} from '../support/format.js';

/** Where a trial was when its time ran out. `silentMs` is how long ago, by its own clock, it was last heard from. */
type Progress = {stage: Stage; phase: Phase; doing: Doing; silentMs: number};

export function timeoutFault(timeoutMs: number, {stage, phase, doing, silentMs}: Progress): Fault {
	const limit = formatDuration(timeoutMs);
	if (stage === 'setup') {
		return {kind: 'boot', cause: 'harness', message: `Setup ran past ${limit}, at: ${doing.text}`};
	}

	if (phase !== 'act') {
		return faultAt(stage, 'timeout', `Ran past ${limit} outside the agent's turn, at: ${doing.text}`);
	}

	// A provider that has sent nothing for most of the trial has not let the subject try. A thinking model is trying.
	const isStalled = doing.kind === 'model' && !doing.isThinking && silentMs > timeoutMs / 2;
	return {kind: 'timeout', cause: isStalled ? 'provider' : 'subject', message: `Ran past ${limit}, at: ${doing.text}`};
}
