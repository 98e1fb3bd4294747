// The panel of one dependency: its latency, its overrides and its settings. It is loaded only while it is open.

import {showControls, startControls, wireControls} from './controls.js';
import {byId, h, read, show} from './dom.js';
import {steadily} from './pointer.js';
import {fact, overrideText} from './views.js';
import {cause, clock, count, ends, millis, names, plural} from './words.js';
import {writable} from './writes.js';

const WITHHELD = new Map([
  ['too-few-samples', 'there have been too few calls'],
  ['timeouts', 'the present time limit cuts too many calls to tell how long they take'],
  ['failures', 'too many calls fail'],
]);

let name;
let href;
let asked = 0;
// The row of an override that has ended stays, so that no other button takes the place of its own.
let listed = new Set();

export function wireDetails(refresh) {
  wireControls(refresh);
  document.querySelector('main').addEventListener('click', event => {
    const chosen = event.target.closest('button[data-open]')?.dataset.open;
    if (chosen !== undefined) open(chosen);
  });
  byId('details-close').addEventListener('click', () => byId('details').close());
}

export function allowChanges(address) {
  href = writable(address) ? address : null;
}

function open(dependency) {
  name = dependency;
  listed = new Set();
  startControls();
  show('details-title', name);
  show('details-scope', 'Loading…');
  byId('details-content').hidden = true;
  byId('details').showModal();
  refreshDetails();
}

export async function refreshDetails() {
  if (!byId('details').open) return;
  const turn = ++asked;
  const answer = await read(`details?dependency=${encodeURIComponent(name)}`).catch(error => error);
  if (turn !== asked) return;
  steadily(byId('details-content'), byId('details-scroller'), () => {
    byId('details').classList.toggle('offline', answer instanceof Error);
    if (answer instanceof Error) {
      show('details-scope', h('span.bad', null, `Not up to date (${answer.message}). Trying again.`));
    } else {
      render(answer);
    }
  });
}

function render(details) {
  const {instance, state} = details;
  byId('details-content').hidden = false;
  show('details-scope', `${details.criticality}, on `, h('strong', null, instance));
  showControls(details, href);
  details.overrides.forEach(override => listed.add(override.setting));
  show('details-overrides', listed.size ? [...listed].map(setting => overrideRow(setting, details)) : h('li.quiet', null, 'None.'));
  byId('latency-section').hidden = !state.latency;
  show('latency', state.latency && latency(state.latency));
  show('suggested', state.suggested && suggestions(state.suggested));
  byId('observed-section').hidden = !state.observing && !state.observed;
  show('observed', observed(state));
  byId('rate-section').hidden = !state.rateLimit;
  show('rate', state.rateLimit && sharedRate(state.rateLimit));
  show('settings', settingRows(details));
}

function overrideRow(setting, {overrides, instance, now}) {
  const override = overrides.find(each => each.setting === setting);
  return h('li', {'data-key': setting, 'data-override': setting},
    h('span.grow', null, override
      ? overrideText(override, now)
      : [h('code', null, setting), h('span.quiet', null, `Not overridden on ${instance}`)]),
    href && h('button.plain',
      {type: 'button', 'data-remove': setting, 'aria-label': `Remove the override of ${setting}`, 'aria-disabled': !override && 'true'},
      'Remove'));
}

function latency({samples, perSecond, p50Millis, p90Millis, p99Millis, maxMillis, timeouts}) {
  const times = Object.entries({p50: p50Millis, p90: p90Millis, p99: p99Millis, Longest: maxMillis});
  return [
    fact('Attempts', count(samples)),
    fact('Per second', count(perSecond)),
    ...times.map(([term, value]) => fact(term, samples ? millis(value) : '–')),
    fact('Timeouts', count(timeouts))];
}

function suggestions({withheld, timeLimit, maxConcurrent, p99Millis, perSecond, samples}) {
  const row = (title, setting, value) => h('li', {'data-key': setting},
    h('span.grow', null, `${title}: `, h('strong', null, withheld ? 'none' : String(value))),
    href && h('button.plain',
      {type: 'button', 'data-fill': setting, 'data-value': value, 'aria-label': `Fill in the ${title.toLowerCase()}`, 'aria-disabled': withheld && 'true'},
      'Fill in'));
  return [
    row('Suggested time limit', 'time-limit.attempt', timeLimit),
    row('Suggested bulkhead size', 'bulkhead.max-concurrent', maxConcurrent),
    h('li.quiet', null, withheld
      ? `Nothing is suggested: ${WITHHELD.get(withheld) ?? withheld}.`
      : `From ${plural(samples, 'attempt')} in healthy times: p99 ${millis(p99Millis)} at ${count(perSecond)} a second.`)];
}

function observed({observing, observed: actions = {}, observedBreaker}) {
  const what = action => ({timeout: 'cut at the time limit', retry: 'retried', hedge: 'hedged'})[action]
    ?? `rejected: ${cause(action).toLowerCase()}`;
  const done = Object.entries(actions).filter(([, times]) => times > 0);
  return [
    h('li', null, observing ? `Only observed, not enforced: ${observing.join(', ')}.` : 'Nothing is observed now.',
      observedBreaker && ` The breaker would be ${observedBreaker}.`),
    ...done.map(([action, times]) => h('li', null, `${count(times)} would have been ${what(action)}`)),
    !done.length && h('li.quiet', null, 'They would have done nothing so far.')];
}

function sharedRate({mode, instances, since}) {
  const share = `this instance keeps to 1/${instances} of the rate.`;
  if (mode === 'local') return h('span.warn', null, `Redis has not answered since ${clock(since)}, so ${share}`);
  return mode === 'rejoining' ? `Redis answers again. For a moment ${share}` : 'All instances share the rate through Redis.';
}

/** Methods that have the same value from the same source share a row. */
function settingRows({settings, methods, now}) {
  const rows = new Map();
  for (const owner of [{settings}, ...methods]) {
    for (const [setting, about] of Object.entries(owner.settings)) {
      const key = JSON.stringify([setting, about.value, about.source]);
      if (!rows.has(key)) rows.set(key, {key, setting, ...about, owners: []});
      if (owner.name !== undefined) rows.get(key).owners.push(owner.name);
    }
  }
  return [...rows.values()]
    .sort((one, other) => one.setting.localeCompare(other.setting))
    .map(({key, setting, value, source, by, until, owners}) => h('li', {'data-key': key, 'data-setting': setting},
      h('span', null, h('code', null, setting),
        owners.length > 0 && owners.length < methods.length && h('small', null, ` in ${names(owners)}`)),
      h('strong', null, value === '' ? '–' : String(value)),
      h(until ? 'small.overridden' : 'small', null, until ? `override by ${by}, ${ends(until, now)}` : source)));
}
