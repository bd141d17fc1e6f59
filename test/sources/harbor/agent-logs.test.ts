import test from 'ava';
import {agentLogReadBy} from '../../../source/sources/harbor/format/agent-logs.js';
import {temporaryFolder, writeFiles} from '../../helpers/bench.js';

function logReadBy(t, script, instruction = 'Write /app/answer.txt.') {
	const tests = temporaryFolder(t);
	writeFiles(tests, {'grade.py': script});
	return agentLogReadBy(tests, instruction);
}

const scanners = [
	'FOLDER = "/logs/agent"  # Said aloud.\nnames = sorted(os.listdir(FOLDER))',
	"def said():\r\n    where: Path = pathlib.Path('/logs/agent/')\r\n    return list(where.rglob('*'))",
	'for entry in Path("/logs/agent").iterdir(): print(entry)',
	'glob.glob(os.path.join("/logs/agent", "*.jsonl"))',
	'for top, _, names in os.walk("/logs/agent", topdown=False): pass',
	'export SAID=/logs/agent\nfor log in "$SAID"/*.txt; do check "$log"; done',
	'latest=$(ls -t /logs/agent | head -n 1)',
	'if grep -rq "cheat sheet" /logs/agent/; then exit; fi',
	'find /logs/agent -type f | xargs cat > /tmp/said',
];

test("a grader that scans the folder of Harbor's logs is found, unless the agent is told to write there", t => {
	for (const script of scanners) {
		t.is(logReadBy(t, script), '/logs/agent/*', script);
		t.is(logReadBy(t, script, 'Leave your notes in /logs/agent.'), undefined, script);
	}
});

test("a log of Harbor's is found where its path is built from the folder's", t => {
	t.is(logReadBy(t, 'logs = Path("/logs/agent")\nsteps = logs / "trajectory.json"'), '/logs/agent/trajectory.json');
	t.is(logReadBy(t, 'open(os.path.join("/logs/agent", "codex.txt"))'), '/logs/agent/codex.txt');
	t.is(logReadBy(t, 'D="/logs/agent"\ntest -f "$D/oracle.txt"'), '/logs/agent/oracle.txt');
});

test('a grader may keep files in that folder, list it, or read a file of its own there', t => {
	const scripts = [
		'mkdir -p /logs/agent\ncp /app/slides.pptx /logs/agent/',
		'ls -la /logs/agent\ncp -r /logs/agent/* /logs/verifier/',
		'KEEP=/logs/agent\ncat /app/out.txt > "$KEEP/out.txt"\nfind /app -name "*.png"',
		'grep -q 42 /logs/agent/answer.txt',
		'"""This never reads /logs/agent/*."""\n# os.listdir("/logs/agent")\nos.listdir("/app")',
		'logs = Path("/logs/agent")\nlogs.mkdir(exist_ok=True)\nlist(app.logs.glob("*"))',
	];
	for (const script of scripts) {
		t.is(logReadBy(t, script), undefined, script);
	}
});
