import test from 'ava';
import {proxyFor} from '../../source/support/proxy.js';

test('the proxy variables are read as people write them', t => {
	const proxy = 'http://proxy.test:3128';
	const api = 'https://api.model.test/v1';
	t.is(proxyFor(api, {HTTPS_PROXY: 'proxy.test:3128 '}), proxy);
	t.is(proxyFor(api, {ALL_PROXY: proxy, HTTPS_PROXY: ''}), proxy);
	t.is(proxyFor('http://model.test/v1', {http_proxy: proxy}), proxy);
	t.is(proxyFor(api, {HTTP_PROXY: proxy}), undefined);
	t.is(proxyFor(api, {HTTPS_PROXY: proxy, NO_PROXY: 'other.test, .model.test'}), undefined);
	t.is(proxyFor('http://localhost:11434/v1', {HTTP_PROXY: proxy}), undefined);
	t.throws(() => proxyFor(api, {ALL_PROXY: 'socks5://proxy.test'}), {message: /^ALL_PROXY must be the address of/});
});
