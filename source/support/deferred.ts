/** A promise and the way to fulfil it. Node 20 has no `Promise.withResolvers`. */
export function deferred<Value>(): {promise: Promise<Value>; resolve: (value: Value) => void} {
	let fulfil: (value: Value) => void;
	const promise = new Promise<Value>(resolve => {
		fulfil = resolve;
	});
	return {promise, resolve: fulfil!};
}
