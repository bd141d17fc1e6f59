import type {Traffic} from '../gateway/traffic.js';
import {raise} from '../trial/fault.js';
import type {AgentScope} from './scope.js';

/** Faults that show only in an outside agent's traffic, however it has ended itself. */
export function checkTraffic({unrecovered, models}: Traffic, {link, engine, isModelCompared}: AgentScope): void {
	if (unrecovered) {
		raise(link, unrecovered.fault);
	}

	if (engine && isModelCompared && models.size > 0 && !models.has(engine.model)) {
		raise(link, {
			kind: 'boot', cause: 'harness', message: `This cell is for ${engine.model}, but the agent called ${[...models].join(', ')}. Have it use $TRIALGRID_MODEL, or endpoint.model.`,
		}, 'cell');
	}
}
