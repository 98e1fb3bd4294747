import { byId, element, send, setText } from './dom.js';
import { refreshSwitches } from './switches.js';

const PRODUCTS = 20;
const DOUBLE_PRESS_MS = 500;
const MARKS = { live: '', stale: 'Stale: last good copy', substitute: 'Substitute: best sellers', missing: 'Missing' };

let number = 1;
let latest = 0;
let shown = '';
let order;

const money = ({ cents, currency }) => (cents / 100).toLocaleString('en', { style: 'currency', currency });

function showPart(id, state, content) {
  const part = byId(id);
  part.dataset.state = state;
  part.querySelector('.mark').textContent = MARKS[state];
  if (content) part.querySelector('.content').replaceChildren(...content);
}

/** X-Degraded names the parts that are not live. One that has content all the same is stale, or a substitute. */
function showPage({ catalog, prices, recommendations, reviews, personalization: offer }, degraded) {
  const stateOf = (name, otherwise) => (degraded.includes(name) ? otherwise : 'live');
  showPart('catalog', stateOf('catalog', 'stale'));
  setText('name', catalog.name);
  setText('description', catalog.description);
  setText('price', money(prices));
  byId('picture').style.color = catalog.colour;

  showPart('personalization', stateOf('personalization', 'missing'),
    offer ? [element('strong', {}, `${offer.greeting}. `), offer.text] : ['Your personal offer would be here.']);
  showPart('reviews', stateOf('reviews', reviews.length ? 'stale' : 'missing'),
    reviews.length ? reviews.map(review) : [element('li', {}, 'Reviews cannot be shown just now.')]);
  showPart('recommendations', stateOf('recommendations', 'substitute'),
    recommendations.map(({ sku, name }) => element('li', {}, element('a', { href: `#${sku}` }, name))));
}

const review = ({ stars, text }) => element('li', {},
  element('span', { className: 'stars', role: 'img', ariaLabel: `${stars} of 5 stars` }, '★'.repeat(stars).padEnd(5, '☆')), text);

function showVerdict(outcome, detail) {
  byId('verdict').dataset.outcome = outcome;
  setText('verdict-word', outcome);
  setText('verdict-detail', detail);
  byId('page').hidden = outcome === 'failed';
  byId('closed').hidden = outcome !== 'failed';
}

function showFailure(title, explanation, detail) {
  setText('closed-title', title);
  setText('closed-detail', explanation);
  showVerdict('failed', detail);
}

async function load() {
  const mine = ++latest;
  const start = performance.now();
  try {
    const response = await fetch(`products/sku-${number}`);
    const body = await response.json();
    if (mine !== latest) return;
    const detail = `${response.status} in ${Math.round(performance.now() - start)} ms`;
    if (!response.ok) {
      showFailure('This page cannot be shown', 'A critical dependency is failing, and there is no copy to fall back on.', detail);
      return;
    }
    const degraded = response.headers.get('X-Degraded');
    // Drawing the same page again would take the keyboard focus away.
    const content = JSON.stringify([body, degraded]);
    if (content !== shown) showPage(body, degraded?.split(/\s*,\s*/) ?? []);
    shown = content;
    showVerdict(degraded ? 'degraded' : 'complete', degraded ? `${detail} · X-Degraded: ${degraded}` : detail);
  } catch {
    if (mine === latest) showFailure('The shop does not answer', 'Is it still running?', 'no response');
  }
}

/** A press repeats the last order, under its key, if it is part of a double click or that order still has no answer. */
function orderFor(press, sku) {
  const doubled = press.detail > 1 || press.timeStamp - order?.pressedAt < DOUBLE_PRESS_MS;
  if (order?.sku !== sku || (order.answered && !doubled)) order = { sku, key: crypto.randomUUID(), answered: false };
  order.pressedAt = press.timeStamp;
  return order;
}

async function buy(press) {
  const mine = orderFor(press, `sku-${number}`);
  byId('buy').disabled = true;
  setText('order', 'Paying…');
  try {
    const response = await send('POST', 'orders', { sku: mine.sku, quantity: 1 }, { 'Idempotency-Key': mine.key });
    const body = await response.json();
    mine.answered = response.status !== 409;
    setText('order', response.ok ? `Paid ${money(body.payment)}, receipt ${body.payment.id}.` : `${response.status}: ${body.detail}`);
  } catch {
    setText('order', 'No answer. The order may or may not have been placed. Press Buy again to find out.');
  } finally {
    byId('buy').disabled = false;
  }
}

function followAddress() {
  const asked = Number(/^#sku-(\d+)$/.exec(location.hash)?.[1]);
  if (asked >= 1 && asked <= PRODUCTS) number = asked;
  setText('position', `${number} of ${PRODUCTS}`);
  setText('order', '');
}

const step = by => { location.hash = `sku-${(number - 1 + by + PRODUCTS) % PRODUCTS + 1}`; };

async function keepLoading() {
  if (!document.hidden) await Promise.all([load(), refreshSwitches()]);
  setTimeout(keepLoading, 1000);
}

byId('buy').onclick = buy;
byId('previous').onclick = () => step(-1);
byId('next').onclick = () => step(1);
addEventListener('hashchange', () => { followAddress(); load(); });
followAddress();
keepLoading();
