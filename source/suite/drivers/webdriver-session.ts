import fs from 'node:fs';
import path from 'node:path';
import type {App} from '../format/suite.js';

export const usesWebDriver = ({url, webdriver}: App): boolean => webdriver !== undefined || url === undefined;

/** By default, where Appium listens. */
export const serverOf = ({webdriver}: App): string => (webdriver?.url ?? 'http://127.0.0.1:4723').replace(/\/+$/, '');

const standardCapabilities = /^(?:browser(?:Name|Version)|platformName|acceptInsecureCerts|pageLoadStrategy|proxy|setWindowRect|timeouts|strictFile\w+|unhandledPromptBehavior|webSocketUrl)$/;

/** The author's capabilities over the defaults for a native app, each with the vendor prefix that Appium demands. */
export function capabilitiesOf(app: App, timeoutMs: number): Record<string, unknown> {
	const given = Object.entries(app.webdriver?.capabilities ?? {}).map(([name, value]) => [standardCapabilities.test(name) || name.includes(':') ? name : `appium:${name}`, value] as const);
	if (app.url !== undefined) {
		return {unhandledPromptBehavior: 'accept', ...Object.fromEntries(given)};
	}

	const platform = (app.webdriver?.capabilities?.platformName as string | undefined) ?? (/android/i.test(app.label ?? '') ? 'Android' : 'iOS');
	const native = /android/i.test(platform) ? {'appium:automationName': 'UiAutomator2', 'appium:appPackage': app.id} : {'appium:automationName': 'XCUITest', 'appium:bundleId': app.id};
	// Appium ends a session after 60 s without a command, and an agent may think for longer.
	return {
		platformName: platform, ...native, 'appium:newCommandTimeout': Math.ceil(timeoutMs / 1000) + 60, ...Object.fromEntries(given),
	};
}

/** One W3C WebDriver command. */
export async function command<Value>(url: string, method: 'GET' | 'POST' | 'DELETE', body?: object, signal?: AbortSignal): Promise<Value> {
	const response = await fetch(url, {
		method, signal, headers: {'content-type': 'application/json'}, body: method === 'POST' ? JSON.stringify(body ?? {}) : undefined,
	});
	const {value} = await response.json() as {value: Value & {error?: string; message?: string}};
	if (!response.ok) {
		throw new Error(value?.message?.split('\n')[0] ?? `HTTP ${response.status}`);
	}

	return value;
}

const noteFile = (worldDirectory: string): string => path.join(worldDirectory, 'webdriver-session');

/** Leaves the session's address where the runner finds it: a worker that is killed cannot end it. */
export function noteSession(worldDirectory: string, sessionUrl: string): void {
	fs.mkdirSync(worldDirectory, {recursive: true});
	fs.writeFileSync(noteFile(worldDirectory), sessionUrl);
}

export async function endSession(worldDirectory: string): Promise<void> {
	if (fs.existsSync(noteFile(worldDirectory))) {
		// If the server has gone, so has the session.
		await command(fs.readFileSync(noteFile(worldDirectory), 'utf8'), 'DELETE', undefined, AbortSignal.timeout(30_000)).catch(() => undefined);
	}
}
