// Keeps the page on the product that the address names.

import { offerToBuy } from './buy.js';
import { byId, setText } from './dom.js';
import { drawProduct } from './product.js';
import { REFRESH_MS, ask } from './server.js';
import { keepSwitchesFresh } from './switches.js';

const PRODUCTS = 20;
const SHOP = document.title;

// The catalog's entry for the product on the screen, if one is.
let shown = null;
let silent = false;
let latest;
let nextLoad;
// Where the keyboard was when a failure hid the product.
let parked = null;

/** Only the address decides, so that Back, Forward and a reload agree. */
const wantedNumber = () => Number(/^#sku-(\d{1,9})$/.exec(location.hash)?.[1] ?? 1);
const inStock = number => number >= 1 && number <= PRODUCTS;
const showsWanted = () => shown?.sku === `sku-${wantedNumber()}`;

function showVerdict(outcome, word, detail) {
  byId('verdict').dataset.outcome = outcome;
  setText('verdict-word', word);
  setText('verdict-detail', detail);
}

function showWhatIsForSale() {
  byId('page').ariaBusy = String(!showsWanted());
  offerToBuy(showsWanted() ? shown : null, silent);
}

function showProduct(page, degraded) {
  const another = page.catalog.sku !== shown?.sku;
  const focused = document.activeElement;
  const followedLink = another && focused.matches('#recommendations a, #other-orders a');
  shown = page.catalog;
  drawProduct(page, degraded);
  document.title = `${shown.name} · ${SHOP}`;
  byId('page').hidden = false;
  byId('closed').hidden = true;
  if (focused === byId('closed-title')) {
    (parked.sku === shown.sku && parked.focused.isConnected ? parked.focused : byId('name')).focus({ preventScroll: true });
  } else if (followedLink) {
    scrollTo(0, 0);
    byId('name').focus();
  }
}

function showInstead(title, explanation) {
  const focused = document.activeElement;
  setText('closed-title', title);
  setText('closed-detail', explanation);
  document.title = SHOP;
  byId('page').hidden = true;
  byId('closed').hidden = false;
  if (byId('page').contains(focused)) {
    parked = { focused, sku: shown.sku };
    byId('closed-title').focus({ preventScroll: true });
  }
  shown = null;
}

function showReply({ ok, status, headers, body }, millis) {
  const detail = `${status} in ${millis} ms`;
  const degraded = headers.get('X-Degraded')?.split(/\s*,\s*/);
  if (ok) {
    showProduct(body, degraded ?? []);
    if (degraded) showVerdict('degraded', 'Degraded', `${detail} · X-Degraded: ${degraded.join(', ')}`);
    else showVerdict('complete', 'Complete', detail);
  } else if (status === 404) {
    showInstead('There is no such product', 'The arrows lead to those that there are.');
    showVerdict('unknown', 'Not found', detail);
  } else {
    showInstead('This page cannot be shown', 'A critical dependency is failing, and there is no copy to fall back on.');
    showVerdict('failed', 'Failed', detail);
  }
}

function showSilence() {
  if (!showsWanted()) showInstead('The shop does not answer', 'It has stopped or is frozen. This page keeps trying.');
  showVerdict('silent', 'The shop does not answer', shown ? 'This is the last page that it sent.' : '');
}

/** Gives up the load before it, whose reply could otherwise come later and show the wrong product. */
async function load() {
  clearTimeout(nextLoad);
  latest?.abort();
  const request = latest = new AbortController();
  const start = performance.now();
  const reply = await ask(`products/sku-${wantedNumber()}`, { request });
  if (request !== latest) return;
  loadLater();
  silent = !reply;
  if (reply) showReply(reply, Math.round(performance.now() - start));
  else showSilence();
  showWhatIsForSale();
}

function loadLater() {
  nextLoad = setTimeout(() => (document.hidden ? loadLater() : load()), REFRESH_MS);
}

function followAddress() {
  setText('position', `${inStock(wantedNumber()) ? wantedNumber() : '–'} of ${PRODUCTS}`);
  showWhatIsForSale();
  load();
}

function step(by) {
  const from = wantedNumber();
  location.hash = `sku-${inStock(from) ? (from - 1 + by + PRODUCTS) % PRODUCTS + 1 : 1}`;
}

byId('previous').onclick = () => step(-1);
byId('next').onclick = () => step(1);
addEventListener('hashchange', followAddress);
followAddress();
keepSwitchesFresh();
