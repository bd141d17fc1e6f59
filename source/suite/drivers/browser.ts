import process from 'node:process';
import {
	chromium, type Browser, type ElementHandle, type Page,
} from 'playwright-core';
import {hasNamespaces} from '../../sandbox/sandbox.js';
import {messageOf} from '../../support/input-error.js';
import {shellWord} from '../../support/paths.js';
import {startService} from '../../workspace/start-service.js';
import type {World} from '../../workspace/world.js';
import {unproven, type Driver} from './driver.js';
import {findBrowser} from './find-browser.js';
import {chooseOption, elementAt, lookAtPage} from './in-page.js';

const actionTimeoutMs = 10_000;

const flags = [
	'--headless --disable-gpu --disable-quic --no-first-run --no-default-browser-check --window-size=1280,900',
	'--disable-background-networking --disable-component-update --disable-sync --disable-breakpad --password-store=basic',
	'--user-data-dir="$HOME/profile" --remote-debugging-port=$PORT',
];

/** The browser has a sandbox of its own, and a new profile, so no page that the agent opens in it can show the suite. */
export async function openBrowser(world: World, appUrl: URL, {isRemote}: {isRemote: boolean}): Promise<Driver> {
	const {program, mounts} = findBrowser(process.env);
	// Chrome's own sandbox cannot start as root, nor inside ours.
	const isConfinedOtherwise = process.getuid?.() === 0 || hasNamespaces(world.options.sandbox.kind) || world.options.sandbox.kind === 'sandbox-exec';
	const command = [shellWord(program), ...flags, ...(isConfinedOtherwise ? ['--no-sandbox'] : []), 'about:blank'].join(' ');
	const {url, hostUrl} = await startService(command, {}, {
		name: 'browser', sandboxes: world.sandboxes, mounts, network: isRemote,
	}).catch((error: unknown) => {
		throw unproven(`The browser (${program}) could not start: ${messageOf(error)}`);
	});

	let connection: Promise<Browser> | undefined;
	async function page(): Promise<Page> {
		connection ??= connect(hostUrl);
		const pages = (await connection).contexts().flatMap(context => context.pages());
		// One page is the end state. Taking any that met the goal would let an agent hedge.
		const current = pages.findLast(candidate => candidate.url().startsWith(appUrl.origin)) ?? pages.at(-1);
		if (!current) {
			throw new Error('The browser has no page open.');
		}

		current.setDefaultTimeout(actionTimeoutMs);
		return current;
	}

	const element = async (ref: number): Promise<ElementHandle> => (await (await page()).evaluateHandle(elementAt, ref)) as ElementHandle;

	async function disconnect(): Promise<void> {
		const open = connection;
		connection = undefined;
		await open?.then(async browser => browser.close()).catch(() => undefined);
	}

	return {
		look: async () => (await page()).evaluate(lookAtPage),
		tap: async ref => (await element(ref)).click(),
		async type(ref, text) {
			if (!await (await page()).evaluate(chooseOption, [ref, text] as [number, string])) {
				const field = await element(ref);
				await field.fill(text.replace(/\n$/, ''));
				await (text.endsWith('\n') ? field.press('Enter') : undefined);
			}
		},
		async scroll(direction) {
			const {mouse} = await page();
			await mouse.move(640, 400);
			await mouse.wheel(0, direction === 'down' ? 600 : -600);
		},
		async back() {
			// A page that comes back from the browser's cache never loads again.
			await (await page()).goBack({waitUntil: 'commit'});
		},
		async open(target) {
			await (await page()).goto(target, {timeout: 60_000});
		},
		screenshot: async () => (await page()).screenshot({fullPage: true}),
		async handOver() {
			// While connected, this client would answer the dialogs that are the agent's to answer.
			await disconnect();
			return {
				variables: {TRIALGRID_APP_URL: appUrl.href.replace(/\/$/, ''), TRIALGRID_CDP_URL: url, PLAYWRIGHT_MCP_CDP_ENDPOINT: url},
				directions: 'The app is open in a browser. Drive that browser\'s open page over the Chrome DevTools Protocol, at the address in the environment variable TRIALGRID_CDP_URL, '
					+ 'and leave it open when you are done. The app\'s own address is in TRIALGRID_APP_URL.',
			};
		},
		close: disconnect,
	};
}

async function connect(url: string): Promise<Browser> {
	const browser = await chromium.connectOverCDP(url, {timeout: 30_000});
	for (const context of browser.contexts()) {
		context.on('dialog', async dialog => dialog.accept().catch(() => undefined));
	}

	return browser;
}
