// Each function turns a part of the state into elements.

import {h} from './dom.js';
import {cause, clock, count, dimension, names, percent, plural, span, times} from './words.js';

const drillMark = drill => drill && h('span.badge.drill', null, 'Drill');

function runbook(text) {
  if (!text) return null;
  return /^https?:\/\/\S+$/i.test(text)
    ? h('a.runbook', {href: text, target: '_blank', rel: 'noopener noreferrer'}, 'Open runbook')
    : h('span.runbook', null, `Runbook: ${text}`);
}

export const responsesFail = ({lastMinute, slo}) => lastMinute.failed > lastMinute.total * (1 - slo.availability.objective);

/** The few words for whoever reads nothing else. */
export function verdict(state, failing) {
  const reasons = [...new Set(state.degradations.active.map(entry => entry.reason))];
  if (failing.length) return {state: 'failing', text: `Failing: ${names(failing.map(({name}) => name))}`};
  if (responsesFail(state)) return {state: 'failing', text: 'Responses failed in the last minute'};
  return reasons.length
    ? {state: 'degraded', text: `Degraded: ${names(reasons)}`}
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

const action = about => (about.owner || about.runbook)
  && h('div.action', null, h('span.quiet', null, about.owner && `Owner: ${about.owner}`), runbook(about.runbook));

const fact = (term, ...value) => h('div', null, h('dt', null, term), h('dd', null, ...value));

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

/** For a dependency whose failures reach its callers, which no degradation tells of. */
export function failingCard(dependency, trend) {
  return h('article.panel.card.bad', {'data-key': dependency.name, 'data-failing': dependency.name},
    h('div.title', null, h('h3', null, dependency.name), h('span.badge.bad', null, 'Failing'), drillMark(dependency.state.drill)),
    dependency.userSees && h('p.sees', null, dependency.userSees),
    h('dl', null,
      fact('Cause', cause(dependency.state.breaker?.state === 'open' ? 'breaker-open' : 'error')),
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

const STATES = {Failing: 'bad', Degraded: 'warn', Recovering: 'warn', Errors: 'warn', Healthy: 'good', Unused: 'quiet'};

export function dependencyRow({name, criticality, state}, condition, totals) {
  const cell = (label, value, kind = 'td') => h(value ? kind : `${kind}.none`, {'data-label': label}, value || '–');
  return h('tr', {'data-key': name, 'data-dependency': name},
    h('th', {scope: 'row'}, name, ' ', h('small', null, criticality)),
    h('td.condition', null,
      h(`span.dot.${STATES[condition]}`, null, condition), ' ', drillMark(state.drill),
      state.throttle?.probability > 0 && h('span.warn', null, ` throttling ${percent(state.throttle.probability)}`)),
    cell('Breaker', breaker(state.breaker)),
    cell('Bulkhead', bulkhead(state.bulkhead)),
    cell('Retries left', state.budget && (state.budget.enabled === false ? 'no limit' : count(state.budget.left)), 'td.number'),
    cell('Calls', count(totals.calls), 'td.number'),
    cell('Degraded', count(state.calls.degraded), 'td.number'),
    cell('Failed', count(totals.failed), 'td.number'));
}

export const findingRow = ({code, place, problem, fix}) => h('li.finding', null,
  h('p', null, h('span.badge', null, code), ' ', h('code', null, place)),
  h('p', null, problem, ' ', h('strong', null, fix)));
