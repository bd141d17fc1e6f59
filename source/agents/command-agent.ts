import fs from 'node:fs';
import path from 'node:path';
import {specOf} from '../models/connect.js';
import {PriceBook} from '../models/money/price-book.js';
import {limits} from '../core/plan/limits.js';
import type {ExecResult, Mount} from '../world/sandbox/types.js';
import {clip, clipAndFlag} from '../support/clip.js';
import {shellWord} from '../support/paths.js';
import {raise} from '../core/trial/fault.js';
import {writeInside} from '../world/workspace/confined.js';
import {copyTree} from '../world/workspace/tree.js';
import {Gateway} from './gateway/gateway.js';
import {gatewayVariables, modelVariables} from './gateway/variables.js';
import {checkTraffic} from './check-traffic.js';
import type {AgentDefinition, Reply, TrialAgent} from './define.js';
import {heldCommand} from './held-command.js';
import {choosesModel, presets, standInEngine, type Preset} from './presets.js';
import type {AgentScope} from './scope.js';
import {watchForSilence} from './silence.js';

type Definition = Extract<AgentDefinition, {type: 'command' | 'preset'}>;

// In a sandbox with a network of its own, any port is free. This one is unlikely to be wanted for anything else.
const gatewayPort = 18_787;
// Linux refuses any one variable or argument of 128 KiB.
const longestVariableBytes = 120_000;

/** A program in the trial's sandbox, whose only way out is the gateway. */
export class CommandAgent implements TrialAgent {
	readonly #gateway: Gateway;
	readonly #home: string;
	#requests = 0;

	constructor(
		private readonly definition: Definition,
		private readonly scope: AgentScope,
	) {
		this.#gateway = new Gateway(scope.engine, scope);
		this.#home = scope.world.sandboxes.homeOf('command');
		copyTree(scope.files?.home, this.#home);
		if (typeof definition.home === 'object') {
			for (const [file, text] of Object.entries(definition.home)) {
				writeInside(this.#home, file, text);
			}
		}
	}

	async request(prompt: string): Promise<Reply> {
		const {traffic} = this.#gateway;
		const {link} = this.scope;
		this.#requests++;
		traffic.prompted(prompt);
		const result = await this.#run(prompt);
		const {stdout, stderr, exitCode} = result;
		const output = clipAndFlag(stdout, 32_000);
		const errors = clipAndFlag(stderr, 16_000);
		const lines = [output.text.trimEnd(), errors.text.trimEnd(), `[exited with code ${exitCode}]`];
		const isClipped = output.isClipped ?? errors.isClipped;
		link.record({kind: 'note', topic: 'command', text: lines.filter(Boolean).join('\n'), isClipped});
		checkTraffic(traffic, this.scope);
		await this.#checkThatItStarted(result);
		const lastMessage = this.definition.type === 'preset' ? traffic.lastMessage : undefined;
		const stopReason = exitCode !== 0 && traffic.lastStop === 'done' ? 'exit' : traffic.lastStop;
		return {text: lastMessage ?? stdout, stopReason, exitCode};
	}

	/** When this resolves, all of the agent's processes are dead and all of its calls are settled. */
	async #run(prompt: string): Promise<ExecResult> {
		const {world, files, task, engine} = this.scope;
		const {sandboxes} = world;
		const cwd = world.enter();
		const given = fs.mkdtempSync(path.join(world.options.directory, 'given-'));
		const socket = {path: path.join(given, 'gateway')};
		const opened = await this.#gateway.open(sandboxes.haveOwnNetworks ? socket : {port: 0}, this.scope.door?.key);
		const url = `http://127.0.0.1:${opened.port ?? gatewayPort}`;
		const {command, env, input} = await this.#invocation(url, opened.key, prompt);
		const mounts: Mount[] = [
			{path: cwd, mode: 'write'},
			{path: given, mode: 'read'},
			...heldCommand(files, world.options.sandbox.kind).mounts,
		];
		const sandbox = await sandboxes.openForOneCommand('command', cwd, mounts, {isAgent: true});
		const stopWatching = watchForSilence(this.definition, this.#gateway.traffic, this.scope);
		try {
			if (sandboxes.haveOwnNetworks) {
				await sandbox.relay({port: gatewayPort}, socket);
			}

			return await sandbox.exec(command, {
				env: {
					...gatewayVariables(url, opened.key),
					...modelVariables(engine),
					...promptVariables(prompt, given),
					TRIALGRID_TASK: task,
					...this.scope.variables,
					...env,
					...this.definition.env,
				},
				input,
				outputBytes: limits.outputBytes,
			});
		} finally {
			stopWatching();
			await sandbox.close();
			await opened.close();
		}
	}

	async #invocation(
		url: string,
		key: string,
		prompt: string,
	): Promise<{command: string; env?: Record<string, string>; input?: string}> {
		const {definition} = this;
		const {files, engine, environment, presetModels, world} = this.scope;
		if (definition.type === 'command') {
			return {command: heldCommand(files, world.options.sandbox.kind).command ?? definition.command};
		}

		const preset: Preset = presets[definition.preset];
		const standIn = choosesModel(definition.arguments) ? undefined : presetModels?.[definition.preset];
		const spec = engine ? specOf(engine) : standInEngine(preset, standIn);
		const tariff = spec && preset.needsContextWindow ? await new PriceBook({}, environment).tariffOf(spec) : undefined;
		const {arguments: own, env, homeFiles = {}} = preset.invoke({url, key}, spec, tariff?.contextWindow);
		if (this.#requests === 1) {
			for (const [file, text] of Object.entries(homeFiles)) {
				this.#addSettings(file, text);
			}
		}

		return {
			command: [definition.preset, ...own, ...(definition.arguments ?? [])].map(word => shellWord(word)).join(' '),
			env,
			input: prompt,
		};
	}

	/** The author's settings win, and the preset's fill in what they leave out. */
	#addSettings(file: string, presetJson: string): void {
		const existing = path.join(this.#home, file);
		const authorsJson = fs.existsSync(existing) ? fs.readFileSync(existing, 'utf8') : '{}';
		writeInside(this.#home, file, JSON.stringify({...JSON.parse(presetJson), ...JSON.parse(authorsJson)}));
	}

	/** An agent that fails is scored for it, unless it left no sign of having begun. That is a fault. */
	async #checkThatItStarted({exitCode, stdout, stderr}: ExecResult): Promise<void> {
		if (exitCode === 0 || (await this.#hasBegun())) {
			return;
		}

		const output = clip(stderr.trim() || stdout.trim(), 2000);
		const summary = `The agent exited with code ${exitCode}, having called no model and changed nothing.`;
		const message = `${summary}\n${output}`.trim();
		// With these codes the shell could not find or run the program, and it will not next time either.
		const isUnrunnable = exitCode === 126 || exitCode === 127;
		raise(this.scope.link, {kind: 'boot', cause: 'harness', message}, isUnrunnable ? 'cell' : undefined);
	}

	async #hasBegun(): Promise<boolean> {
		if (this.#requests > 1 || this.#gateway.traffic.calls > 0 || (await this.scope.hasChangedElsewhere?.())) {
			return true;
		}

		const {world} = this.scope;
		return world.changes().some(change => !world.authorsChanges.has(change.path));
	}
}

/** The prompt is always in a file. If it cannot be a variable too, the variable tells the agent to read that file. */
function promptVariables(prompt: string, directory: string): Record<string, string> {
	const file = path.join(directory, 'prompt.txt');
	fs.writeFileSync(file, prompt);
	const fits = Buffer.byteLength(prompt) <= longestVariableBytes && !prompt.includes('\0');
	return {
		TRIALGRID_PROMPT: fits ? prompt : `Your task is in the file ${file}. Read all of it, and do as it says.`,
		TRIALGRID_PROMPT_FILE: file,
	};
}
