/** Filled in by the types that trialgrid generates in .bench/, from the bench's schema. */
// eslint-disable-next-line @typescript-eslint/consistent-type-definitions, @typescript-eslint/no-empty-object-type, @typescript-eslint/no-empty-interface
export interface Measures {}

type Declared = keyof Measures extends never ? Record<string, boolean | number | string> : Measures;

export type Recorder = {
	observe: (name: string, value: unknown) => void;
	attach: (name: string, content: unknown) => void;
};

let recorder: Recorder | undefined;

export function setRecorder(next: Recorder | undefined): void {
	recorder = next;
}

function current(name: string): Recorder {
	if (!recorder) {
		throw new Error(`${name}() belongs inside a test.`);
	}

	return recorder;
}

/** Records how the subject did, whatever the value. Once a measure in each trial. */
export function observe<Name extends keyof Declared>(name: Name, value: Declared[Name]): void {
	current('observe').observe(name, value);
}

/** Keeps evidence with the trial: text, bytes, or anything else as JSON. */
export function attach(name: string, content: unknown): void {
	current('attach').attach(name, content);
}
