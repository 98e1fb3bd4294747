// Each function turns a part of the state into elements.

import {h} from './dom.js';
import {cause, clock, count, dimension, ends, millis, names, percent, plural, span, times} from './words.js';

const drillMark = drill => drill && h('span.badge.drill', null, 'Drill');

function runbook(text) {
  if (!text) return null;
  // A web address, or a path on this server. A browser takes //host and /\host for another server.
  return /^(https?:\/\/|\/(?![/\\]))\S+$/i.test(text)
    ? h('a.runbook', {href: text, target: '_blank', rel: 'noopener noreferrer'}, 'Open runbook')
    : h('span.runbook', null, `Runbook: ${text}`);
}

export const responsesFail = ({lastMinute, slo}) => lastMinute.failed > lastMinute.total * (1 - slo.availability.objective);

const blockedNames = ({dependencies}) => dependencies.filter(({state}) => state.blocked).map(({name}) => name);

/** The few words for whoever reads nothing else. */
export function verdict(state, failing) {
  const reasons = [...new Set(state.degradations.active.map(entry => entry.reason))];
  if (failing.length) return {state: 'failing', text: `Failing: ${names(failing.map(({name}) => name))}`};
  if (responsesFail(state)) return {state: 'failing', text: 'Responses failed in the last minute'};
  if (reasons.length) return {state: 'degraded', text: `Degraded: ${names(reasons)}`};
  const blocked = blockedNames(state);
  return blocked.length
    ? {state: 'degraded', text: `Blocked: ${names(blocked)}`}
    : {state: 'ok', text: 'Nothing is degraded'};
}

export function traffic({lastMinute: {total, degraded, failed}, drills}) {
  const share = part => (part ? percent(part / total, part < total / 10 ? 1 : 0) : 'none');
  const sentence = total
    ? `Of ${plural(total, 'response')} in the last minute, ${share(degraded)} degraded and ${share(failed)} failed.`
    : 'No responses in the last minute.';
  const drilled = drills.active.map(drill => drill.dependency);
  return [sentence, drilled.length > 0 && h('span.badge.drill', null, `Drill on ${names(drilled)}`)];
}

export function serverLoad({inFlight, limit, unlimited, queued, shed, wouldHaveShed}) {
  const load = `server: ${inFlight}${unlimited ? '' : ` of ${limit}`} requests in flight`;
  return wouldHaveShed === undefined
    ? `${load}, ${queued} queued, ${count(shed)} shed`
    : `${load}; observing: would have shed ${count(wouldHaveShed)}`;
}

const action = about => (about.owner || about.runbook)
  && h('div.action', null, h('span.quiet', null, about.owner && `Owner: ${about.owner}`), runbook(about.runbook));

export const fact = (term, ...value) => h('div', null, h('dt', null, term), h('dd', null, ...value));

export function activeCard(entry, now) {
  const key = JSON.stringify([entry.reason, entry.dependency ?? entry.dimension]);
  return h('article.panel.card', {'data-key': key, 'data-reason': entry.reason},
    h('div.title', null,
      h('h3', null, entry.reason),
      Object.keys(entry.byDimension).map(lost => h('span.badge.warn', null, dimension(lost))),
      drillMark(entry.drill)),
    entry.userSees && h('p.sees', null, entry.userSees),
    h('dl', null,
      fact('Cause', cause(entry.cause), entry.dependency && entry.dependency !== entry.reason && ` (${entry.dependency})`),
      fact('For', span(entry.since, now), h('span.quiet', null, ` since ${clock(entry.since)}, ${plural(entry.count, 'call')}`))),
    action(entry));
}

function causeOf({blocked, breaker}) {
  if (blocked) return 'blocked';
  return breaker?.state === 'open' ? 'breaker-open' : 'error';
}

/** For a dependency whose failures reach its callers, which no degradation tells of. */
export function failingCard(dependency, trend) {
  return h('article.panel.card.bad', {'data-key': dependency.name, 'data-failing': dependency.name},
    h('div.title', null, h('h3', null, dependency.name), h('span.badge.bad', null, 'Failing'), drillMark(dependency.state.drill)),
    dependency.userSees && h('p.sees', null, dependency.userSees),
    h('dl', null,
      fact('Cause', cause(causeOf(dependency.state))),
      trend.calls > 0 && fact('Just now', `${count(trend.failed)} of ${plural(trend.calls, 'call')} failed`)),
    action(dependency));
}

export function recentRow(entry, now) {
  return h('li', {'data-reason': entry.reason},
    h('span.grow', null, h('strong', null, entry.reason), ' ', drillMark(entry.drill), ' ',
      h('span.quiet', null, `${dimension(entry.dimension)} for ${span(entry.since, entry.until)}, ${plural(entry.count, 'call')}`)),
    h('span.quiet', {title: clock(entry.until)}, `${span(entry.until, now)} ago`));
}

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
      Object.entries(burnRates).map(([window, rate]) => fact(`Burn ${window}`, h(rate > 1 ? `span.${tone}` : 'span', null, times(rate))))));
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

const STATES = {Blocked: 'bad', Failing: 'bad', Degraded: 'warn', Recovering: 'warn', Errors: 'warn', Healthy: 'good', Unused: 'quiet'};

const opener = name => h('button.name', {type: 'button', 'data-open': name, 'aria-haspopup': 'dialog'}, name);

/** What the policies that are only observed would have done. It is no alarm. */
function wouldHave({observing, observed = {}}) {
  if (!observing) return null;
  const {timeout = 0, retry = 0, hedge = 0, ...rejections} = observed;
  const rejected = Object.values(rejections).reduce((sum, next) => sum + next, 0);
  const done = Object.entries({rejected, cut: timeout, retried: retry, hedged: hedge}).filter(([, calls]) => calls > 0);
  return h('small.aside', null, 'observing', done.length > 0 && `: would have ${done.map(([what, calls]) => `${what} ${count(calls)}`).join(', ')}`);
}

export function dependencyRow({name, criticality, state}, condition, totals) {
  const cell = (label, value, kind = 'td') => h(value ? kind : `${kind}.none`, {'data-label': label}, value || '–');
  return h('tr', {'data-key': name, 'data-dependency': name},
    h('th', {scope: 'row'}, opener(name), ' ', h('small', null, criticality)),
    h('td.condition', null,
      h(`span.dot.${STATES[condition]}`, null, condition), ' ', drillMark(state.drill),
      state.throttle?.probability > 0 && h('span.warn', null, ` throttling ${percent(state.throttle.probability)}`),
      state.rateLimit?.mode === 'local' && h('small.aside', null, h('span.warn', null, `Redis is away: 1/${state.rateLimit.instances} of the shared rate`)),
      wouldHave(state)),
    cell('Breaker', breaker(state.breaker) ?? (state.observedBreaker && h('span.quiet', null, `would be ${state.observedBreaker}`))),
    cell('Bulkhead', bulkhead(state.bulkhead)),
    cell('p99', state.latency?.samples > 0 && millis(state.latency.p99Millis), 'td.number'),
    cell('Retries left', state.budget && (state.budget.enabled === false ? 'no limit' : count(state.budget.left)), 'td.number'),
    cell('Calls', count(totals.calls), 'td.number'),
    cell('Degraded', count(state.calls.degraded), 'td.number'),
    cell('Failed', count(totals.failed), 'td.number'));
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
