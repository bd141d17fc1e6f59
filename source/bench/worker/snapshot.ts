import process from 'node:process';

type Descriptors = Map<string | symbol, PropertyDescriptor>;

/** Remembers objects' own properties, to undo whatever a trial has done to them. */
export class Snapshot {
	readonly #objects = new Map<object, Descriptors>();

	watch(target: object): void {
		if (!this.#objects.has(target)) {
			this.#objects.set(target, new Map(Reflect.ownKeys(target).map(key => [key, Reflect.getOwnPropertyDescriptor(target, key)!])));
		}
	}

	/** False if something could not be put back. */
	restore(): boolean {
		let isWhole = true;
		for (const [target, descriptors] of this.#objects) {
			for (const key of Reflect.ownKeys(target)) {
				// Node's own `fetch` leaves a symbol that cannot be removed, and does no harm.
				if (!descriptors.has(key) && !Reflect.deleteProperty(target, key) && typeof key === 'string') {
					isWhole = false;
				}
			}

			for (const [key, before] of descriptors) {
				const now = Reflect.getOwnPropertyDescriptor(target, key);
				if (!now || !Object.is(now.value, before.value) || now.get !== before.get) {
					isWhole = Reflect.defineProperty(target, key, before) && isWhole;
				}
			}
		}

		return isWhole;
	}
}

/** The globals, the built-ins that people patch, and the environment. */
export function snapshotOfProcess(): Snapshot {
	const snapshot = new Snapshot();
	const classes = [Object, Array, String, Number, Date, Promise, Error, Map, Set, Function];
	for (const target of [globalThis, Math, JSON, console, process.env, ...classes, ...classes.map(({prototype}) => prototype as object)]) {
		snapshot.watch(target);
	}

	return snapshot;
}
