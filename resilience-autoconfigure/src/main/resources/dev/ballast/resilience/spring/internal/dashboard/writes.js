// Sending a write to another endpoint, and telling how it went.

import {address, h, read, sentToLogin, show, SignedOut} from './dom.js';

// What another instance did, or a write that had no answer, cannot be checked. So no message stays for good.
const MESSAGE_MS = 60_000;

// Another site could lay a framed page under its own, and have somebody click a button.
const framed = window.top !== window;

/** The server gives an endpoint's address only if it accepts writes. */
export const writable = href => Boolean(href) && !framed;

/** A servlet application hands out its token; on WebFlux there is only the cookie. */
async function csrfHeader() {
  const given = await read('csrf');
  const cookie = /(?:^|; )XSRF-TOKEN=([^;]+)/.exec(document.cookie);
  return cookie && !Object.keys(given).length ? {'X-XSRF-TOKEN': cookie[1]} : given;
}

/** Resolves to the reply, or rejects with a sentence for the user. */
export async function write(method, href, dependency, body, query = '') {
  let response;
  try {
    const headers = {'Content-Type': 'application/json', Accept: 'application/json', ...await csrfHeader()};
    response = await fetch(address(`${href}/${encodeURIComponent(dependency)}${query}`),
      {method, headers, body: JSON.stringify(body), redirect: 'manual', signal: AbortSignal.timeout(10_000)});
    if (sentToLogin(response)) throw new SignedOut();
  } catch (error) {
    throw new Error(error instanceof SignedOut
      ? 'Your sign-in has ended. Reload the page to sign in again.'
      : 'No answer came. The page will show whether it took effect.');
  }
  const reply = await response.json().catch(() => ({}));
  if (!response.ok || !reply.instance) throw new Error(refusal(response.status, reply));
  return reply;
}

function refusal(status, reply) {
  if (status === 401 || status === 403) return `Refused with ${status}: you may lack the right, or a CSRF token.`;
  return reply.instance ? reply.error : `Refused with ${status}.`;
}

/** The line that tells how the last write went. */
export class Message {
  #id;
  #holds;
  #shownAt;

  constructor(id) {
    this.#id = id;
  }

  /** It stays while `holds` accepts what the server tells. */
  tell(text, holds = () => true) {
    this.#holds = holds;
    this.#shownAt = performance.now();
    show(this.#id, text && h('span', null, text));
  }

  warn(text, holds) {
    this.tell(h('span.bad', null, text), holds);
  }

  check(state) {
    if (this.#holds && (!this.#holds(state) || performance.now() - this.#shownAt > MESSAGE_MS)) this.clear();
  }

  clear() {
    this.tell(null);
  }
}
