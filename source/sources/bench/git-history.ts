import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {hashOf} from '../../core/plan/hash.js';
import {messageOf} from '../../support/input-error.js';

/** What an agent may see of a repository: one commit, its ancestors, their branches and tags, and what is staged. */
export type History = {
	gitDir: string;
	hash: string;
	objectFormat: string;
	head: string;
	branch: string;
	references: string[];
	/** The commits at which a shallow clone ends. */
	ends: string[];
	staged: string;
};

/** With a `ref`, the history ends there, on a branch named main, and nothing is staged. */
export function readHistory(gitDir: string, ref?: string): History {
	const from = (arguments_: string[], input?: string): string => git(gitDir, arguments_, input);
	const [objectFormat, shallowFile] = from(['rev-parse', '--show-object-format', '--git-path', 'shallow']).split('\n');
	const isCheckedOut = ref === undefined;
	const head = isCheckedOut
		? from(['rev-list', '--max-count=1', '--ignore-missing', 'HEAD']).trim()
		: commitNamed(gitDir, ref);
	const branch = isCheckedOut ? from(['branch', '--show-current']).trim() : 'main';
	const staged = isCheckedOut ? from(['ls-files', '--stage', '-z']) : '';
	const listReferences = ['for-each-ref', '--format=%(refname) %(objectname)', `--merged=${head}`, 'refs/tags'];
	const ownBranches = isCheckedOut ? [] : [`refs/heads/main ${head}`];
	const listed = head ? linesOf(from([...listReferences, ...(isCheckedOut ? ['refs/heads'] : [])])) : [];
	const references = [...ownBranches, ...listed];

	// A shallow clone's other ends may be later commits.
	const shallow = path.resolve(path.dirname(gitDir), Buffer.from(shallowFile!, 'latin1').toString());
	const allEnds = head && fs.existsSync(shallow) ? linesOf(fs.readFileSync(shallow, 'latin1')) : [];
	const commits = allEnds.length > 0 ? from(['rev-list', head]) : '';
	const ends = allEnds.filter(commit => commits.includes(commit));
	const hash = hashOf([head, branch, references, ends, staged]);
	return {gitDir, hash, objectFormat: objectFormat!, head, branch, references, ends, staged};
}

function commitNamed(gitDir: string, ref: string): string {
	const lookUp = (name: string): string[] =>
		git(gitDir, ['cat-file', '--batch-check'], `${asBytes(name)}^{commit}\n`).split(' ');
	const [commit, type] = lookUp(ref);
	if (type !== 'commit') {
		const isRemote = lookUp(`origin/${ref}`)[1] === 'commit';
		const advice = isRemote
			? `For the remote's branch, write "origin/${ref}"`
			: 'If the clone is shallow or old, fetch that first';
		throw new Error(`its repository has no commit "${ref}". ${advice}`);
	}

	return commit!;
}

/**
Gives a work tree a new repository with this history. It is built up rather than pruned, since a later commit could hide
in a stash, a reflog, a remote's branch or a pack.
*/
export function writeHistory(history: History, workTree: string): void {
	const {gitDir, objectFormat, head, branch, references, ends, staged} = history;
	const copy = path.join(workTree, '.git');
	const to = (arguments_: string[], input?: string): string => git(copy, arguments_, input);
	fs.mkdirSync(workTree, {recursive: true});
	to(['init', '--quiet', '--template=', `--object-format=${objectFormat}`]);
	if (ends.length > 0) {
		fs.writeFileSync(path.join(copy, 'shallow'), `${ends.join('\n')}\n`);
	}

	const tips = [head, ...references.map(line => line.split(' ')[1])].filter(Boolean).join('\n');
	const objects = git(gitDir, ['rev-list', '--objects', '--stdin'], tips);
	// A submodule's entry names a commit of another repository.
	const stagedFiles = [...staged.matchAll(/(?<=^|\0)(?!160{4})\d+ (\w+)/g)].map(match => `${match[1]}\n`);
	git(gitDir, ['pack-objects', '--quiet', path.join(copy, 'objects/pack/pack')], objects + stagedFiles.join(''));
	to(['update-ref', '--stdin'], references.map(line => `create ${line}\n`).join(''));
	if (head && !branch) {
		to(['update-ref', '--no-deref', 'HEAD', head]);
	} else {
		to(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
	}

	to(['update-index', '-z', '--index-info'], staged);
}

/** Writes the files of a work tree's own commit into it. */
export function checkOut(workTree: string): void {
	git(path.join(workTree, '.git'), ['read-tree', '--reset', '-u', 'HEAD']);
}

/**
Lets git know the files of a work tree in any copy of it, by their sizes and times. Otherwise `git apply --3way` takes
them all for edited, and each trial's first `git status` reads them all.
*/
export function refreshIndex(workTree: string): void {
	const gitDir = path.join(workTree, '.git');
	fs.appendFileSync(path.join(gitDir, 'config'), '[core]\n\tcheckStat = minimal\n\ttrustCtime = false\n');
	git(gitDir, ['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh']);
}

/** The submodules of a history's commit, each with the commit that it is held at. */
export function submodulesOf({gitDir, head}: History): Array<{place: string; commit: string}> {
	const listing = git(gitDir, ['ls-tree', '-r', '-z', '--full-tree', head]);
	return [...listing.matchAll(/(?<=^|\0)160{4} commit (\w+)\t([^\0]+)/g)].map(([, commit, place]) => ({
		place: Buffer.from(place!, 'latin1').toString(),
		commit: commit!,
	}));
}

const linesOf = (text: string): string[] => text.split('\n').filter(line => line !== '');
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** Text goes in and out as Latin-1, which keeps the bytes of any file name. */
function git(gitDir: string, arguments_: string[], input = ''): string {
	const words = arguments_.map(word => (word.startsWith('refs/') ? Buffer.from(word, 'latin1').toString() : word));
	const options = [`--git-dir=${path.basename(gitDir)}`, '-c', 'core.fsmonitor='];
	const {error, status, stdout, stderr} = spawnSync('git', [...options, ...words], {
		cwd: path.dirname(gitDir),
		// The user's own settings and variables would make the copy differ from one machine to the next.
		env: {PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_NO_REPLACE_OBJECTS: '1', GIT_NO_LAZY_FETCH: '1'},
		input: Buffer.from(input, 'latin1'),
		maxBuffer: Number.POSITIVE_INFINITY,
	});
	if (status !== 0 && /lazy fetching disabled|promisor remote/.test(String(stderr))) {
		throw new Error('it is a partial clone, which lacks the files of earlier commits. Clone it without --filter');
	}

	if (status !== 0) {
		const reason = status === null ? messageOf(error ?? 'it was killed') : stderr.toString().trim().split('\n')[0];
		throw new Error(`git cannot read its .git, so later commits cannot be kept from the agent (${reason})`);
	}

	return stdout.toString('latin1');
}
