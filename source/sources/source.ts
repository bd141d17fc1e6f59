import type {Parts} from '../core/parts.js';
import type {EngineSpec, Plan} from '../core/plan/plan.js';
import type {Executor} from '../runner/executor.js';
import type {ReplayRules} from '../runner/replay/fit.js';
import type {ContainerRequest} from '../world/sandbox/container/types.js';
import type {SandboxSetup} from '../world/sandbox/types.js';
import type {Secrets} from '../support/secrets.js';
import type {Origin} from './cells/plan-cells.js';
import type {JobPool} from './jobs.js';

/** What a source needs in order to load. */
export type LoadContext = {pool: JobPool; scratch: string; environment: NodeJS.ProcessEnv; origin?: Origin};

/** What a source needs in order to run trials. There is no sandbox where the source needs none. */
export type Runtime = LoadContext &
	Pick<Source, 'plan' | 'otherModels' | 'sealed'> & {
		root: string;
		sandbox?: SandboxSetup;
		secrets: Secrets;
		presetModels?: Record<string, string>;
	};

/** A loaded source of tasks: a bench, a suite or a dataset. */
export type Source = {
	plan: Plan;
	/** Where the verdicts of its reference check are kept, if it can have one. */
	checksFile?: string;
	/** The models beside the subjects': judges, a simulated user, embeddings. */
	otherModels: EngineSpec[];
	/** Those of them that a regrade calls, where that is not all. */
	judges?: EngineSpec[];
	sandboxValues: Record<string, string>;
	/** Values from the config, such as agents' variables, to be searched for secrets. */
	secretVariables: Array<Record<string, string>>;
	/** What no agent may read. */
	sealed: string[];
	/** The folders that its workspaces are copied from. */
	workspaceFolders?: string[];
	/** False where nothing can run a command. */
	needsSandbox: boolean;
	/** Its sandboxes run this machine's own programs, so they cannot be containers. */
	staysOnHost?: boolean;
	/** The images and limits that its tasks ask for, by task. They are added to the tasks' hashes after loading. */
	containers?: Map<string, ContainerRequest>;
	replayRules?: ReplayRules;
	/** Only a regrade needs that one of the rules, so it is loaded apart. */
	loadUpgrade?: () => Promise<ReplayRules['upgrade']>;
	/** Mistakes that are sure to lose trials, but that a run which costs nothing may go on with. */
	misspellings: string[];
	skipped: number;
	warnings: string[];
	/** These keep a run from starting, but not `list`. */
	problems: string[];
	/** What a dry run shows of the first task: labelled texts, such as its prompt. */
	preview?: () => Array<[label: string, text: string]>;
	/** The hashes of a study's code and data, by their paths in the bench. */
	fileHashes?: () => Record<string, string>;
	/** The files that a worker on another machine needs. */
	parts: () => Parts;
	/** Makes ready to run its trials on this machine. */
	start: (runtime: Runtime) => Promise<Executor>;
	/** Frees the bundler's memory. Not for the library, whose caller may be using the same bundler. */
	stopBundler?: () => Promise<void>;
	close?: () => Promise<void>;
};
