import { byId, element, setText } from './dom.js';
import { REFRESH_MS, ask } from './server.js';

const MODES = {
  ok: 'Answers at once',
  slow: 'Answers after 600 ms',
  flaky: 'Fails 30% of requests with 503',
  error: 'Fails every request with 503',
  hang: 'Never answers',
  drip: 'Sends five bytes a second',
  refuse: 'Refuses connections',
};
const STUBS = {
  recommendations: { role: 'optional' },
  reviews: { role: 'optional' },
  personalization: { role: 'optional' },
  catalog: { role: 'critical' },
  prices: { role: 'critical' },
  payment: { role: 'orders only', extra: { 'lose-reply': 'Charges, then drops the connection' } },
};

// By stub: the mode that the shop last reported, and the one that was chosen and is still being sent.
const reported = new Map();
const chosen = new Map();
// Counts finished changes, so that a report that was under way during one does not move the switch back.
let changes = 0;

function showModes() {
  for (const name of Object.keys(STUBS)) {
    const mode = chosen.get(name) ?? reported.get(name);
    for (const input of document.getElementsByName(name)) input.checked = input.value === mode;
  }
}

/** One request at a time for each stub, so that the last choice is also the last to arrive. */
async function switchTo(name, mode) {
  const sending = chosen.has(name);
  chosen.set(name, mode);
  showModes();
  if (sending) return;
  let sent;
  while (sent !== chosen.get(name)) {
    sent = chosen.get(name);
    const reply = await ask(`stubs/${name}`, { method: 'PUT', body: { mode: sent } });
    if (reply?.ok) reported.set(name, reply.body.mode);
    else showTrouble(reply);
  }
  chosen.delete(name);
  changes++;
  showModes();
}

function showTrouble(reply) {
  setText('switches-trouble', reply
    ? `The shop answers the switches with an error (${reply.status}).`
    : 'The shop does not answer. The switches show their last known state.');
}

function switchFor(name, { role, extra }) {
  const choices = Object.entries({ ...MODES, ...extra }).map(([mode, title]) =>
    element('label', { title, className: mode },
      element('input', { type: 'radio', name, value: mode, id: `${name}-${mode}`, onchange: () => switchTo(name, mode) }),
      element('span', {}, mode)));
  return element('fieldset', {},
    element('legend', {}, name, element('small', {}, role), element('small', { id: `${name}-count`, className: 'count' })),
    element('div', { className: 'modes' }, ...choices));
}

async function showStubs() {
  const seen = changes;
  const reply = await ask('stubs');
  if (!reply?.ok) {
    showTrouble(reply);
    return;
  }
  if (seen !== changes) return;
  setText('switches-trouble', '');
  for (const [name, { mode, requests, charges }] of Object.entries(reply.body)) {
    reported.set(name, mode);
    setText(`${name}-count`, `requests: ${requests}` + (charges === undefined ? '' : `, charges: ${charges}`));
  }
  showModes();
}

async function showIndicators() {
  const reply = await ask('actuator/completeness');
  for (const name of ['availability', 'completeness']) {
    const { ratio, objective } = reply?.ok ? reply.body[name] : {};
    const known = typeof ratio === 'number';
    // Only a perfect record reads 100.0%.
    setText(name, known ? `${Math.min(100 * ratio, ratio < 1 ? 99.9 : 100).toFixed(1)}%` : '–');
    byId(name).className = !known ? '' : ratio < objective ? 'short' : 'met';
  }
}

export async function keepSwitchesFresh() {
  if (!document.hidden) await Promise.all([showStubs(), showIndicators()]);
  setTimeout(keepSwitchesFresh, REFRESH_MS);
}

byId('stubs').append(...Object.entries(STUBS).map(([name, stub]) => switchFor(name, stub)));
byId('mend').onclick = () => Object.keys(STUBS).forEach(name => switchTo(name, 'ok'));
// The address names the product, so this link must leave it alone.
byId('to-switches').onclick = click => {
  click.preventDefault();
  byId('switches').scrollIntoView();
  byId('switches-title').focus();
};
