// These functions are sent to the browser as text, so each must stand alone.
import type {Screen, ScreenElement} from './driver.js';

/** The little of the DOM that is used here. Its full types would lend every other file a `window`. */
type PageNode = {nodeType: number; textContent: string | null};
type PageElement = PageNode & {
	localName: string;
	id: string;
	innerText?: string;
	type?: string;
	value?: string;
	checked?: boolean;
	isContentEditable?: boolean;
	onclick?: unknown;
	labels?: Iterable<PageElement> | null;
	options?: Iterable<{label: string; value: string}>;
	selectedOptions?: Iterable<{label: string}>;
	childNodes: Iterable<PageNode>;
	shadowRoot: {childNodes: Iterable<PageNode>} | null;
	dataset?: {testid?: string};
	getAttribute: (name: string) => string | null;
	matches: (selector: string) => boolean;
	checkVisibility: (options: object) => boolean;
	getBoundingClientRect: () => {width: number; height: number; right: number; bottom: number};
	dispatchEvent: (event: Event) => void;
};
type Page = {
	document: {body: PageElement | null; title: string; readyState: string; getElementById: (id: string) => PageElement | null};
	location: {href: string};
	scrollX: number;
	scrollY: number;
	getComputedStyle: (element: PageElement) => {display: string};
	trialgridElements: PageElement[];
};

/** Lists what is visible, and leaves the elements where `elementAt` finds them. */
export function lookAtPage(): Screen {
	const page = globalThis as unknown as Page;
	const roles: Record<string, string | undefined> = {
		a: 'link',
		button: 'button',
		summary: 'button',
		textarea: 'textbox',
		select: 'combobox',
		img: 'img',
		li: 'listitem',
		ul: 'list',
		ol: 'list',
		tr: 'row',
		td: 'cell',
		dialog: 'dialog',
		nav: 'navigation',
	};
	const inputRoles: Record<string, string | undefined> = {
		submit: 'button', button: 'button', reset: 'button', image: 'button', checkbox: 'checkbox', radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox',
	};
	const elements: ScreenElement[] = [];
	page.trialgridElements = [];

	const tidy = (text: string | null | undefined): string => (text ?? '').replaceAll(/\s+/g, ' ').trim();

	function roleOf(element: PageElement): string {
		const implicit = element.localName === 'input' ? inputRoles[element.type!] ?? 'textbox' : roles[element.localName];
		return element.getAttribute('role') ?? (/^h[1-6]$/.test(element.localName) ? 'heading' : implicit ?? (element.isContentEditable ? 'textbox' : ''));
	}

	function nameOf(element: PageElement, role: string): string {
		const labels = [...element.labels ?? [], ...(element.getAttribute('aria-labelledby') ?? '').split(' ').flatMap(id => page.document.getElementById(id) ?? [])]; // eslint-disable-line unicorn/prefer-query-selector
		// A label around a list of options would otherwise be named by all of them.
		const labelText = labels.map(label => label.innerText?.replace(element.localName === 'select' ? element.innerText! : '', '')).join(' '); // eslint-disable-line unicorn/prefer-dom-node-text-content
		const own = role === 'button' && element.localName === 'input' ? element.value : undefined;
		return [element.getAttribute('aria-label'), labelText, own, element.getAttribute('alt'), element.getAttribute('placeholder')].map(text => tidy(text)).find(Boolean) ?? '';
	}

	function valueOf(element: PageElement, role: string): string | undefined {
		if (role === 'checkbox' || role === 'radio' || role === 'switch') {
			return element.getAttribute('aria-checked') ?? String(element.checked);
		}

		if (element.selectedOptions) {
			return [...element.selectedOptions].map(({label}) => label).join(', ');
		}

		const isField = (element.localName === 'input' || element.localName === 'textarea') && role !== 'button';
		return isField ? element.value : (role === 'textbox' ? element.innerText : undefined); // eslint-disable-line unicorn/prefer-dom-node-text-content
	}

	function isShown(element: PageElement): boolean {
		const box = element.getBoundingClientRect();
		// One pixel, or off the page's top left, is how text is kept for screen readers alone.
		const hasPlace = (box.width > 1 || box.height > 1) && box.width > 0 && box.height > 0 && box.right + page.scrollX > 0 && box.bottom + page.scrollY > 0;
		return hasPlace && element.checkVisibility({opacityProperty: true, visibilityProperty: true});
	}

	/** Returns the visible text in it. */
	function visit(element: PageElement, parent: number | undefined): string {
		const {display} = page.getComputedStyle(element);
		if (display === 'none') {
			return '';
		}

		const role = roleOf(element);
		const hasOwnText = isShown(element) || display === 'contents';
		const entry: ScreenElement = {
			ref: elements.length,
			parent,
			role,
			ids: [element.id, element.dataset?.testid ?? ''].filter(Boolean),
			name: nameOf(element, role),
			text: '',
			ownText: '',
			value: valueOf(element, role),
			isControl: Boolean(element.onclick) || /^(?:link|button|textbox|searchbox|combobox|checkbox|radio|switch|slider|spinbutton|tab|menuitem|option)$/.test(role),
			isDisabled: element.matches(':disabled, [aria-disabled=true]'),
		};
		if (hasOwnText) {
			elements.push(entry);
			page.trialgridElements.push(element);
		}

		const children = entry.value === undefined ? [...element.shadowRoot?.childNodes ?? [], ...element.childNodes] : [];
		const own = (child: PageNode): string => child.nodeType === 3 && hasOwnText ? child.textContent! : '';
		const text = children.map(child => child.nodeType === 1 ? visit(child as PageElement, hasOwnText ? entry.ref : parent) : own(child)).join('');
		entry.text = tidy(text);
		entry.ownText = tidy(children.map(child => own(child)).join(' '));
		return display === 'inline' && element.localName !== 'br' && !entry.isControl ? text : ` ${text} `;
	}

	if (page.document.body) {
		visit(page.document.body, undefined);
	}

	return {page: {url: page.location.href, title: page.document.title, isLoading: page.document.readyState !== 'complete'}, elements};
}

export function elementAt(ref: number): unknown {
	return (globalThis as unknown as Page).trialgridElements[ref];
}

/** False if the element is not a list of options. */
export function chooseOption([ref, label]: [number, string]): boolean {
	const element = (globalThis as unknown as Page).trialgridElements[ref]!;
	if (element.localName !== 'select') {
		return false;
	}

	const options = [...element.options!];
	const option = options.find(candidate => [candidate.label, candidate.value].some(text => text.trim().toLowerCase() === label.trim().toLowerCase()));
	if (!option) {
		throw new Error(`There is no such option. The options are: ${options.map(candidate => candidate.label).join(', ')}.`);
	}

	element.value = option.value;
	for (const type of ['input', 'change']) {
		element.dispatchEvent(new Event(type, {bubbles: true}));
	}

	return true;
}
