import type {EngineSpec, Plan} from '../plan/plan.js';
import type {Assignment, ExecutionLink} from '../runner/executor.js';

/** What a worker is to do for one trial. `template` is what its workspace starts as. */
export type SourceJob = {name: string; input: object; template?: string};

/** A loaded source of tasks, whether a bench or a suite. */
export type Source = {
	plan: Plan;
	judges: EngineSpec[];
	sandboxValues: Record<string, string>;
	/** The variables that cells give their agents, to be searched for secrets. */
	agentVariables: Array<Record<string, string>>;
	/** What no agent may read. */
	sealed: string[];
	/** Mistakes that are sure to lose trials, but that a run which costs nothing may go on with. */
	misspellings: string[];
	skipped: number;
	warnings: string[];
	/** These keep a run from starting, but not `list`. */
	problems: string[];
	jobFor: (assignment: Assignment) => SourceJob;
	/** For what must be held before a trial and put right after it, even if its worker is killed. */
	around?: (assignment: Assignment, link: ExecutionLink, worldDirectory: string, run: () => Promise<void>) => Promise<void>;
};
