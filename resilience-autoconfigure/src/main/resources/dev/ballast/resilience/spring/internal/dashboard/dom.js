// All that the server sends reaches the page as text nodes and attribute values, never as markup.

const SHAPES = new Set(['svg', 'rect', 'line', 'title']);

export const byId = id => document.getElementById(id);

/** An element, named as `tag.class.class`. Children and attributes that are absent or false are left out. */
export function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = SHAPES.has(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (present(value)) element.setAttribute(key, value);
  }
  element.append(...children.flat().filter(present));
  return element;
}

/** A route's name, as children that break into lines before its slashes. */
export const breakable = route => route.split(/(?=\/)/).flatMap((part, index) => (index ? [h('wbr'), part] : part));

const present = value => value !== undefined && value !== null && value !== false;

/** Changes only what differs, so that focus, a selection and an open menu survive each refresh. */
export function show(id, ...children) {
  patch(byId(id), h('div', null, ...children));
}

/** The first few items, or all if the button with this id has asked for them. It is hidden where it would do nothing. */
export function firstFew(id, items, few) {
  const all = byId(id).ariaExpanded === 'true';
  byId(id).hidden = items.length <= few;
  show(id, all ? 'Show fewer' : `Show ${items.length - few} more`);
  return all ? items : items.slice(0, few);
}

function patch(parent, wanted) {
  const next = [...wanted.childNodes];
  const keys = new Set(next.map(keyOf));
  [...parent.childNodes].filter(node => !keys.has(keyOf(node))).forEach(node => node.remove());
  next.forEach((node, index) => {
    bringTo(index, parent, node);
    const old = parent.childNodes[index];
    if (!old || keyOf(old) !== keyOf(node)) {
      parent.insertBefore(node, old ?? null);
    } else if (node.nodeType === Node.TEXT_NODE) {
      if (old.data !== node.data) old.data = node.data;
    } else if (!old.isEqualNode(node)) {
      old.getAttributeNames().filter(name => !node.hasAttribute(name)).forEach(name => old.removeAttribute(name));
      node.getAttributeNames().forEach(name => old.setAttribute(name, node.getAttribute(name)));
      patch(old, node);
    }
  });
  while (parent.childNodes.length > next.length) parent.lastChild.remove();
}

/** Brings forward the element that has this one's key. Moving an element takes its focus, so then the others move. */
function bringTo(index, parent, wanted) {
  const there = parent.childNodes[index];
  if (wanted.dataset?.key === undefined || !there || keyOf(there) === keyOf(wanted)) return;
  const later = [...parent.childNodes].slice(index);
  const match = later.find(node => keyOf(node) === keyOf(wanted));
  if (match?.contains(document.activeElement)) {
    parent.append(...later.slice(0, later.indexOf(match)));
  } else if (match) {
    parent.insertBefore(match, there);
  }
}

const keyOf = node => `${node.nodeName} ${node.dataset?.key ?? ''}`;

/** Without any credentials in the page's own address, which fetch would refuse. */
export const address = relative => new URL(relative, location.origin + location.pathname);

/** The server has answered, but wants a login first. */
export class SignedOut extends Error {
  constructor() {
    super('the sign-in has ended');
  }
}

/** For a request that does not follow redirects. No endpoint has one, so it leads to a login page. */
export const sentToLogin = response => response.type === 'opaqueredirect';

/** One of the JSON replies below the page. */
export async function read(part) {
  const response = await fetch(address(`${document.body.dataset.base}/${part}`),
    {headers: {Accept: 'application/json'}, cache: 'no-store', redirect: 'manual', signal: AbortSignal.timeout(8000)});
  if (sentToLogin(response) || response.status === 401 || response.status === 403) throw new SignedOut();
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.json();
}
