export {defineBench, type BenchConfig, type WorkspaceConfig} from './bench/api/define-bench.js';
export {
	describe, it, type TestContext, type TestOptions,
} from './bench/api/registry.js';
export {observe, attach, type Measures} from './bench/api/observe.js';
export {expect} from './bench/api/expect.js';
export {
	Agent, type AgentOptions, type Reply, type TrialAgent,
} from './agents/define.js';
export {tool, type Tool} from './agents/tool.js';
export {
	Mock, OpenAI, OpenRouter, type Engine,
} from './engines/define.js';
export {
	run, callTool, type MockContext, type MockScript, type MockStep,
} from './engines/mock-script.js';
export type {Fixtures, Service, Workspace} from './workspace/types.js';
