// Each function turns a part of the state into elements.

import {h} from './dom.js';
import {clock, count, ends, millis, percent, plural, times} from './words.js';

export const drillMark = drill => drill && h('span.badge.drill', null, 'Drill');

export function serverLoad({inFlight, limit, unlimited, queued, shed, wouldHaveShed}) {
  const load = `server: ${inFlight}${unlimited ? '' : ` of ${limit}`} requests in flight`;
  return wouldHaveShed === undefined
    ? `${load}, ${queued} queued, ${count(shed)} shed`
    : `${load}; observing: would have shed ${count(wouldHaveShed)}`;
}

export const fact = (term, ...value) => h('div', null, h('dt', null, term), h('dd', null, ...value));

const INDICATORS = {
  availability: {title: 'Availability', bad: 'failed', tone: 'bad', all: minute => minute.total},
  completeness: {title: 'Completeness', bad: 'degraded', tone: 'warn', all: minute => minute.complete + minute.degraded},
};

export function objectiveCard(name, {slo, lastHour}) {
  const {title, bad, tone} = INDICATORS[name];
  const {objective, ratio, budgetRemaining, burnRates} = slo[name];
  const spent = budgetRemaining < 0;
  return h('article.panel.objective', {'data-key': name, 'data-sli': name},
    h('div.figures', null,
      h('div', null,
        h('h3', null, title),
        h('p.ratio', null, h(spent ? `span.${tone}` : 'span', null, percent(ratio, 2)), h('small', null, ` objective ${percent(objective, 3)}`))),
      h('div.budget', null,
        h('p', null, spent ? `Budget spent ${times(1 - budgetRemaining)}` : `${percent(budgetRemaining)} of budget left`),
        bar(Math.max(0, budgetRemaining), budgetRemaining < 0.25 ? tone : 'good'))),
    chart(INDICATORS[name], lastHour, 1 - objective),
    h('div.axis', null, h('span', null, '1 h ago'), h('span', null, `share ${bad} each minute`), h('span', null, 'now')),
    h('dl.burn', null,
      Object.entries(burnRates).map(([window, rate]) => fact(`Burn ${window}`, h(rate > 1 ? `span.${tone}` : 'span', null, times(rate))))),
    name === 'completeness' && commonest(slo.byReason));
}

function commonest(byReason) {
  const reasons = Object.entries(byReason).sort(([, one], [, other]) => other - one).map(([reason, responses]) => `${reason} (${count(responses)})`);
  return reasons.length > 0 && h('p.note.quiet', null, `Most often degraded by ${reasons.join(', ')}`);
}

function bar(share, tone) {
  return h('svg.bar', {viewBox: '0 0 100 1', preserveAspectRatio: 'none', 'aria-hidden': 'true'},
    h(`rect.${tone}`, {width: Math.min(1, share) * 100, height: 1}));
}

function chart({bad, tone, all}, minutes, allowed) {
  const shares = minutes.map(minute => (all(minute) ? minute[bad] / all(minute) : null));
  const worst = Math.max(0, ...shares);
  const top = Math.max(worst, allowed * 2);
  const label = worst ? `Worst minute: ${percent(worst, 1)} ${bad}` : `None ${bad} in the last hour`;
  const bars = shares.map((share, index) => {
    const height = share === null ? 2 : Math.max(5, (share / top) * 60);
    const ago = minutes.length - 1 - index;
    const what = share === null ? 'no responses' : `${count(minutes[index][bad])} of ${count(all(minutes[index]))} ${bad}`;
    return h(`rect.${share === null ? 'idle' : share > allowed ? tone : 'good'}`,
      {x: index * 10 + 1, y: 60 - height, width: 8, height, rx: 1},
      h('title', null, `${ago ? `${ago} min ago` : 'This minute'}: ${what}`));
  });
  return h('div.chart', null,
    h('span', {'aria-hidden': 'true'}, label),
    h('svg', {viewBox: '0 0 600 60', preserveAspectRatio: 'none', role: 'img', 'aria-label': label}, bars));
}

function breaker(state) {
  if (!state) return null;
  const tone = {closed: 'quiet', 'half-open': 'warn', open: 'bad'}[state.state];
  const recent = state.window?.failures > 0 && h('span.warn', null, ` ${count(state.window.failures)} of the last ${count(state.window.calls)} failed`);
  return [h(`span.${tone}`, null, state.state), recent, state.openKeys > 0 && h('span.bad', null, ` ${plural(state.openKeys, 'key')} open`)];
}

const bulkhead = state => state && h('span.gauge', null,
  bar(state.inUse / state.limit, state.inUse >= state.limit ? 'bad' : 'good'),
  `${state.inUse} / ${state.limit}${state.queued ? ` +${state.queued}` : ''}`);

/** The server's words, worst first. The last two rank the same, or rows would change places at each pause in traffic. */
const CONDITIONS = {
  failing: {rank: 0, tone: 'bad', word: 'Failing', past: 'was failing'},
  blocked: {rank: 1, tone: 'bad', word: 'Blocked'},
  degraded: {rank: 2, tone: 'warn', word: 'Degraded', past: 'was degraded'},
  incomplete: {rank: 3, tone: 'warn', word: 'Up, but incomplete', past: 'was up, but incomplete'},
  unblocked: {rank: 4, tone: 'warn', word: 'Unblocked', past: 'was blocked'},
  waiting: {rank: 5, tone: 'warn'},
  errors: {rank: 6, tone: 'warn', word: 'Errors', past: 'its last call failed'},
  recovering: {rank: 7, tone: 'warn', word: 'Recovering'},
  healthy: {rank: 8, tone: 'good', word: 'Healthy'},
  'no-calls': {rank: 8, tone: 'quiet', word: 'No calls yet'},
};

const allCalls = ({calls}) => Object.values(calls).reduce((sum, next) => sum + next, 0);

const neverCalled = ({condition, state}) => condition === 'no-calls' && !allCalls(state);

const rank = ({condition}) => CONDITIONS[condition].rank;

export const worstFirst = (one, other) => rank(one) - rank(other) || neverCalled(one) - neverCalled(other);

export const inTrouble = dependency => rank(dependency) < CONDITIONS.healthy.rank;

export function conditionOf({condition, noCallsSince, waitingSince, state}) {
  const {tone, word, past} = CONDITIONS[condition];
  const dot = (text, aside) => h('span', null, h(`span.dot.${tone}`, null, text), aside && h('small.aside', null, aside));
  const unanswered = waitingSince && `No answer since ${clock(waitingSince)}`;
  if (condition === 'waiting') return dot(unanswered ?? 'No answer lately', 'a call hangs, or is a long stream');
  if (noCallsSince && condition !== 'blocked') return dot(`No calls since ${clock(noCallsSince)}`, past);
  // Calls were made, but a block, the shedder or a deadline turned them away.
  return dot(condition === 'no-calls' && allCalls(state) ? 'No answer lately' : word, unanswered);
}

export const cell = (label, value, kind = 'td') => h(value ? kind : `${kind}.none`, {'data-label': label}, value || '–');

const opener = name => h('button.name', {type: 'button', 'data-open': name, 'aria-haspopup': 'dialog'}, name);

/** What the policies that are only observed would have done. It is no alarm. */
function wouldHave({observing, observed = {}}) {
  if (!observing) return null;
  const {timeout = 0, retry = 0, hedge = 0, ...rejections} = observed;
  const rejected = Object.values(rejections).reduce((sum, next) => sum + next, 0);
  const done = Object.entries({rejected, cut: timeout, retried: retry, hedged: hedge}).filter(([, calls]) => calls > 0);
  return h('small.aside', null, 'observing', done.length > 0 && `: would have ${done.map(([what, calls]) => `${what} ${count(calls)}`).join(', ')}`);
}

export function dependencyRow(dependency) {
  const {name, criticality, saidNo, state} = dependency;
  return h('tr', {'data-key': name, 'data-dependency': name},
    h('th', {scope: 'row'}, opener(name), ' ', h('small', null, criticality)),
    h('td.condition', null,
      conditionOf(dependency), ' ', state.drill && h('span.badge.drill', null, 'Drill runs'),
      state.throttle?.probability > 0 && h('span.warn', null, ` throttling ${percent(state.throttle.probability)}`),
      state.rateLimit?.mode === 'local' && h('small.aside', null, h('span.warn', null, `Redis is away: 1/${state.rateLimit.instances} of the shared rate`)),
      wouldHave(state)),
    cell('Breaker', breaker(state.breaker) ?? (state.observedBreaker && h('span.quiet', null, `would be ${state.observedBreaker}`))),
    cell('Bulkhead', bulkhead(state.bulkhead)),
    cell('p99', state.latency?.samples > 0 && millis(state.latency.p99Millis), 'td.number'),
    cell('Retries left', state.budget && (state.budget.enabled === false ? 'no limit' : count(state.budget.left)), 'td.number'),
    cell('Calls', count(allCalls(state)), 'td.number'),
    cell('Degraded', count(state.calls.degraded), 'td.number'),
    cell('Failed', count(state.calls.failure + state.calls.rejected - saidNo), 'td.number'),
    cell('Said no (404)', count(saidNo), 'td.number'));
}

export const overrideText = ({setting, value, by, until}, now) => [
  h('code', null, setting), ' = ', h('strong', null, String(value)), h('span.quiet', null, `by ${by}, ${ends(until, now)}`)];

/** A row for each override, and for a block that is a property. */
export function changeRows({name, state, overrides = []}, now) {
  const row = (setting, text) => h('li', {'data-key': JSON.stringify([name, setting]), 'data-change': name},
    opener(name), h('span.grow', null, text));
  const byProperty = state.blocked && !overrides.some(({setting}) => setting === 'blocked');
  return [
    ...(byProperty ? [row('blocked', [h('code', null, 'blocked'), ' = ', h('strong', null, 'true'), h('span.quiet', null, 'by a property')])] : []),
    ...overrides.map(override => row(override.setting, overrideText(override, now)))];
}

export const findingRow = ({code, place, problem, fix}) => h('li.finding', null,
  h('p', null, h('span.badge', null, code), ' ', h('code', null, place)),
  h('p', null, problem, ' ', h('strong', null, fix)));
