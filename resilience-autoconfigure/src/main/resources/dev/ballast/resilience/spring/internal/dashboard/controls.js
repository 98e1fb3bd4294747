// The controls in a dependency's panel: block, unblock, override, and remove an override.

import {byId, h, show} from './dom.js';
import {ends, names} from './words.js';
import {Message, write} from './writes.js';

const BLOCKED = 'blocked';
const MAX_PLACES = 5;

const message = new Message('details-message');
let latest;
let href;
let refresh;
// Stands for the panel as it was last opened. It runs one action at a time.
let panel;

export function wireControls(refreshPage) {
  refresh = refreshPage;
  for (const id of ['block-duration', 'override-duration']) byId(id).append(byId('durations').content.cloneNode(true));
  byId('block').addEventListener('click', () => act(block));
  byId('unblock').addEventListener('click', () => act(unblock));
  byId('override-setting').addEventListener('change', showHint);
  byId('override-form').addEventListener('input', () => message.clear());
  byId('override-form').addEventListener('submit', event => {
    event.preventDefault();
    act(override);
  });
  byId('details-content').addEventListener('click', event => {
    const {remove: removed, fill: filled, value} = event.target.closest('button')?.dataset ?? {};
    if (removed) act(details => remove(details, removed));
    if (filled) fill(filled, value);
  });
  byId('confirm-cancel').addEventListener('click', () => byId('confirm').close());
  byId('confirm-block').addEventListener('click', () => byId('confirm').close('confirmed'));
}

export function startControls() {
  panel = {busy: false};
  latest = null;
  message.clear();
  byId('override-form').reset();
  byId('block-duration').value = '1h';
}

/** Without an address there is nothing to write to, and only the block's state shows. */
export function showControls(details, address) {
  if (!latest) offerSettings(details.changeable);
  latest = details;
  href = address;
  message.check(details);
  document.querySelectorAll('#details .writes').forEach(part => part.toggleAttribute('hidden', !href));
  byId('changes-closed').hidden = Boolean(href);
  show('reach', details.instance);
  show('block-state', blockState(details));
  // Beside an override both work: one of them gives it a new end.
  const overridden = Boolean(details.settings.blocked.until);
  byId('block').ariaDisabled = String(details.state.blocked && !overridden);
  byId('unblock').ariaDisabled = String(!details.state.blocked && !overridden);
  showHint();
}

function blockState({state, settings: {blocked}, now}) {
  const byOverride = blocked.until && `by an override of ${blocked.by}, which ${ends(blocked.until, now)}.`;
  if (!state.blocked) return byOverride ? `Not blocked, ${byOverride}` : 'Not blocked.';
  const unblocking = href ? ' Unblock overrides it with false, and the block returns when that override ends.' : '';
  return [h('span.badge.bad', null, 'Blocked'), ` Every call is rejected, ${byOverride || `by the property ${blocked.source}.${unblocking}`}`];
}

/** Filled once, so that no refresh disturbs a choice. A block has its own buttons, which ask first. */
function offerSettings(changeable) {
  const group = (label, used) => h('optgroup', {label}, changeable
    .filter(setting => setting.name !== BLOCKED && setting.used === used)
    .map(({name}) => h('option', {value: name}, name)));
  byId('override-setting').replaceChildren(h('option', {value: ''}, 'Choose…'), group('Of its policies', true), group('Others', false));
}

function showHint() {
  const chosen = latest.changeable.find(({name}) => name === byId('override-setting').value);
  const values = new Set([latest, ...latest.methods].flatMap(({settings}) => settings[chosen?.name]?.value ?? []).map(String));
  values.delete('');
  show('override-hint', chosen && `${chosen.description} Use ${chosen.expected}. Now: ${values.size ? names([...values]) : 'unset'}.`);
}

function fill(setting, value) {
  byId('override-setting').value = setting;
  byId('override-value').value = value;
  byId('override-value').focus();
  message.clear();
  showHint();
}

/** An action resolves to the server's reply, the setting it changed, and what to say of it; or to nothing if called off. */
async function act(action) {
  const own = panel;
  if (own.busy) return;
  own.busy = true;
  message.clear();
  const done = await action(latest).catch(error => error);
  own.busy = false;
  if (!done) return;
  // First, so that no answer from before the write can still come and withdraw the message.
  refresh();
  if (own !== panel) return;
  if (done instanceof Error) {
    message.warn(done.message, sameAs(latest));
  } else {
    message.tell(done.text, sameAs(done.reply, done.setting));
  }
}

/** Holds until that instance has another override of the setting, or of any. Other instances tell nothing of it. */
function sameAs(then, setting) {
  const facts = ({overrides, state}) => JSON.stringify([
    overrides.filter(each => !setting || each.setting === setting),
    setting === BLOCKED && state.blocked]);
  return now => now.instance !== then.instance || facts(now) === facts(then);
}

const post = ({name}, body) => write('POST', href, name, body);

async function block(details) {
  const {value: duration, selectedOptions: [{text: lasts}]} = byId('block-duration');
  if (!await confirmed(details, `Block ${details.name} for ${lasts}?`, 'Block it')) return null;
  const reply = await post(details, {setting: BLOCKED, value: 'true', duration});
  return {reply, setting: BLOCKED, text: `Blocked on ${reply.instance} only.`};
}

/** Removing an override is not enough where a property blocks it too. */
async function unblock(details) {
  const duration = byId('block-duration').value;
  let reply = details.state.blocked && details.settings.blocked.until && await post(details, {setting: BLOCKED});
  if (reply && !reply.state.blocked) return {reply, setting: BLOCKED, text: `Not blocked on ${reply.instance}.`};
  reply = await post(details, {setting: BLOCKED, value: 'false', duration});
  return {reply, setting: BLOCKED, text: `Unblocked on ${reply.instance} only, by an override to false. A block that is a property returns when that ends.`};
}

async function override(details) {
  const setting = byId('override-setting').value;
  const reply = await post(details, {setting, value: byId('override-value').value, duration: byId('override-duration').value});
  return {reply, setting, text: `${setting} is overridden on ${reply.instance} only.`};
}

async function remove(details, setting) {
  const mayBlock = setting === BLOCKED && !details.state.blocked;
  if (mayBlock && !await confirmed(details, `Let a property block ${details.name} again?`, 'Remove the override')) return null;
  const reply = await post(details, {setting});
  return {reply, setting, text: `${setting} is no longer overridden on ${reply.instance}.`};
}

/** Asks before a critical dependency is blocked. */
async function confirmed({criticality, withoutFallback, userSees}, question, answer) {
  if (criticality !== 'critical') return true;
  const more = withoutFallback.length - MAX_PLACES;
  show('confirm-title', question);
  show('confirm-text',
    h('p', null, withoutFallback.length
      ? 'It is critical. These have no fallback, so requests that need them will fail unless a stale value answers:'
      : 'It is critical: responses are not meant to do without it. Every call will be rejected, and only stale values and fallbacks will answer.'),
    h('ul', null, withoutFallback.slice(0, MAX_PLACES).map(place => h('li', null, h('code', null, place))), more > 0 && h('li', null, `and ${more} more`)),
    userSees && h('p', null, 'Users will see: ', h('strong', null, userSees)));
  show('confirm-block', answer);
  const dialog = byId('confirm');
  dialog.returnValue = '';
  dialog.showModal();
  await new Promise(closed => dialog.addEventListener('close', closed, {once: true}));
  return dialog.returnValue === 'confirmed';
}
