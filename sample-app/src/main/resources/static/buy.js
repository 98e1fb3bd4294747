// The Buy button, and what the page says about orders.

import { byId, element, money, setText } from './dom.js';
import { isOpen, orders, place } from './orders.js';

// After a payment, Buy waits for so long a pause in the presses. A slow double click and a held key then buy once.
const REST_MS = 2000;

// The product that Buy is for, or null while none is shown or another is on its way.
let product = null;
let shopSilent = false;
// By sku: the timer that ends its rest.
const resting = new Map();
// The skus whose order has changed since their product was last shown.
const unseen = new Set();

export function offerToBuy(shown, silent) {
  product = shown;
  shopSilent = silent;
  draw();
}

const canBuy = () => product && orders.get(product.sku)?.status !== 'paying' && !resting.has(product.sku);

function label(order) {
  if (!product) return 'Loading…';
  if (resting.has(product.sku)) return 'Paid';
  return { paying: 'Paying…', paid: 'Buy another', unconfirmed: 'Finish order' }[order?.status] ?? 'Buy now';
}

function news({ status, payment }) {
  if (status === 'paid') return `Paid ${money(payment)}, receipt ${payment.id}.`;
  if (status === 'refused') return 'The order failed, and nothing was charged.';
  if (status === 'paying') return shopSilent ? 'The shop does not answer. Still trying to pay…' : 'Waiting for the payment…';
  return `${shopSilent ? 'The shop does not answer.' : 'Your order is not confirmed.'} You may have been charged. `
    + 'Finish the order, and you pay only once.';
}

function draw() {
  const order = orders.get(product?.sku);
  unseen.delete(product?.sku);
  setText('buy', label(order));
  // A button that is really disabled loses the keyboard focus.
  byId('buy').ariaDisabled = String(!canBuy());
  setText('order', order ? news(order) : '');
  byId('order').dataset.status = order?.status ?? '';

  const others = element('div', {}, ...[...orders.values()]
    .filter(other => other !== order && (isOpen(other) || unseen.has(other.sku)))
    .map(other => element('p', {}, element('a', { href: `#${other.sku}` }, other.name), `: ${news(other)}`)));
  if (others.textContent !== byId('other-orders').textContent) byId('other-orders').replaceChildren(...others.children);
}

function rest(sku) {
  clearTimeout(resting.get(sku));
  resting.set(sku, setTimeout(() => { resting.delete(sku); draw(); }, REST_MS));
}

function orderChanged({ sku, status }) {
  if (status === 'paid') rest(sku);
  unseen.add(sku);
  draw();
}

byId('buy').onclick = click => {
  if (resting.has(product?.sku)) rest(product.sku);
  // The system may count two clicks as one double click although they are further apart than the rest.
  else if (canBuy() && click.detail < 2) place(product, orderChanged);
};
