// An order is one wish to buy, with one Idempotency-Key. Its status is paying, and then paid, refused or unconfirmed.

import { ask } from './server.js';

// The slowest order takes 6.2 seconds: the price, the charge, and the look-up of the charge.
const PATIENCE_MS = 8000;
const STORED = 'open-orders';

/** The latest order of each product, by sku. */
export const orders = new Map(restore().map(order => [order.sku, { ...order, status: 'unconfirmed' }]));

export const isOpen = order => order.status === 'paying' || order.status === 'unconfirmed';

/** Repeats the product's unconfirmed order under its key, or else starts a new one. Calls changed at the start and at the end. */
export async function place({ sku, name }, changed) {
  const repeat = orders.get(sku)?.status === 'unconfirmed';
  const order = { sku, name, key: repeat ? orders.get(sku).key : newKey(), status: 'paying' };
  orders.set(sku, order);
  store();
  changed(order);
  Object.assign(order, await outcomeOf(order, repeat));
  store();
  changed(order);
}

async function outcomeOf({ sku, key }, repeat) {
  const post = url =>
    ask(url, { method: 'POST', headers: { 'Idempotency-Key': key }, body: { sku, quantity: 1 }, patience: PATIENCE_MS });
  let reply = await post('orders');
  const replayed = reply?.headers.has('Idempotent-Replayed');
  // The refusal of a repeat says nothing about the first request, unless it is that request's stored reply.
  if (reply && chargedNothing(reply) && (!repeat || replayed)) return { status: 'refused' };
  if (replayed && !reply.ok) reply = await post('orders/settle');
  return reply?.ok ? { status: 'paid', payment: reply.body.payment } : { status: 'unconfirmed' };
}

/** Ballast answers 503 and 504 only if no charge was sent. Its answer to an unknown outcome is 502. */
const chargedNothing = ({ status, body }) => status === 503 || status === 504 || body.type === 'urn:shop:service-failing';

const newKey = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), byte => byte.toString(16).padStart(2, '0')).join('');

/** The keys of open orders outlast a reload, which is what a customer tries when nothing happens. */
function store() {
  try {
    sessionStorage.setItem(STORED, JSON.stringify([...orders.values()].filter(isOpen)));
  } catch {
    // The browser allows no storage, so the keys last as long as the page.
  }
}

function restore() {
  try {
    return JSON.parse(sessionStorage.getItem(STORED)) ?? [];
  } catch {
    return [];
  }
}
