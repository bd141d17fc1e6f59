import {unescape} from 'node:querystring';
import type {Screen} from '../drivers/driver.js';

/** A web app's address, and its names for its screens. */
export type Site = {url: URL; routes: Record<string, string>};

const tidy = (path: string): string => unescape(path).replace(/^\/#(?=\/)|^#/, '').replace(/\/+(?=$|[?#])/, '').replace(/^\/?/, '/').toLowerCase();

const mapped = ({routes}: Site, route: string): string | undefined => Object.entries(routes).find(([name]) => name.toLowerCase() === route.toLowerCase())?.[1];

/** An entry of the routes map, else the path, else the title; and only ever on the app's own origin. */
export function isAtRoute({url, title}: NonNullable<Screen['page']>, site: Site, route: string): boolean {
	const here = new URL(url);
	const wanted = mapped(site, route) ?? route;
	// With a router that uses the hash, the path before it is the same on every screen.
	const paths = here.hash.startsWith('#/') ? [here.hash, here.hash.replace(/\?.*/, '')] : [here.pathname, here.pathname + here.search, here.pathname + here.hash, here.hash || here.pathname];
	const pattern = new RegExp(`^${tidy(wanted).replaceAll(/[.+?^${}()|[\]\\]/g, String.raw`\$&`).replaceAll(/\/:\w+/g, '/[^/]+').replaceAll('*', '.*')}$`);
	const isHome = mapped(site, route) === undefined && route.toLowerCase() === 'home' && tidy(paths[0]!) === tidy(site.url.pathname);
	const hasTitle = mapped(site, route) === undefined && title.trim().toLowerCase() === route.toLowerCase();
	return here.origin === site.url.origin && (paths.some(path => pattern.test(tidy(path))) || isHome || hasTitle);
}

export function urlOfRoute(site: Site, route: string): string {
	const target = mapped(site, route) ?? route;
	if (/^[/#]|^https?:/.test(target)) {
		return new URL(target, site.url).href;
	}

	return target.toLowerCase() === 'home' ? site.url.href : new URL(`/${target.toLowerCase()}`, site.url).href;
}
