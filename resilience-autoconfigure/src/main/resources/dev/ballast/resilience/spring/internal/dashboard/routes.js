// The routes that have been hurt in the last minute, and the words for what a route has seen of a dependency.

import {breakable, firstFew, h, show} from './dom.js';
import {pointedControl, steadyOrder} from './pointer.js';
import {cell} from './views.js';
import {count, percent, plural} from './words.js';

const FIRST_ROUTES = 5;

/** Each has a sign of its own, so that none is told by its colour alone. */
export const MEASURED = {
  failed: {sign: '✕', word: 'Failed the route'},
  mixed: {sign: '±', word: 'Failed it at times'},
  survived: {sign: '✓', word: 'Survived'},
  untested: {sign: '○', word: 'Untested'},
};

const inOrder = steadyOrder(route => route.name);

export function showRoutes({hurtRoutes: {count: all, worst}, slo}) {
  const rows = inOrder(worst, pointedControl()?.closest('#routes'));
  show('routes', firstFew('more-routes', rows, FIRST_ROUTES).map(route => routeRow(route, slo)));
  show('routes-scope', all > worst.length ? `${count(all)} routes, of which the worst ${worst.length} are here` : 'worst first');
  return all;
}

function routeRow({name, status, lastMinute, sinceStart}, slo) {
  const figure = (label, totals, which, period) => cell(label, indicator(totals, which, period === 'now' && slo), `td.number.${period}`);
  return h('tr', {'data-key': name, 'data-route': name},
    h('th', {scope: 'row'}, h('button.name', {type: 'button', 'data-select': 'route', 'data-name': name, 'aria-haspopup': 'dialog'}, breakable(name))),
    h('td', null, h(`span.dot.${status === 'failing' ? 'bad' : 'warn'}`, null, harm(lastMinute))),
    cell('Why', why(lastMinute), 'td.wraps.why'),
    figure('Availability, last minute', lastMinute, 'availability', 'now'),
    figure('Completeness, last minute', lastMinute, 'completeness', 'now'),
    figure('Availability since the start', sinceStart, 'availability', 'ever'),
    figure('Completeness since the start', sinceStart, 'completeness', 'ever'));
}

/** Nothing where no response went into it. With the objectives, one that is missed stands out. */
export function indicator(totals, which, slo) {
  if (!(which === 'availability' ? totals.total : totals.complete + totals.degraded)) return null;
  const missed = slo && totals[which] < slo[which].objective;
  return h(missed ? `span.missed.${which === 'availability' ? 'bad' : 'warn'}` : 'span', null, percent(totals[which], 1));
}

export function harm({total, degraded, failed}) {
  const parts = [failed > 0 && `${count(failed)} failed`, degraded > 0 && `${count(degraded)} degraded`].filter(Boolean);
  return parts.length ? `${parts.join(', ')} of ${count(total)}` : `${plural(total, 'response')}, all complete`;
}

export function why({failedBy, reasons, more, shed, unblamed}) {
  const line = (words, all) => all.length > 0 && h('div', null, words, h('strong', null, all.join(', ')));
  return [
    line('Failed by ', failedBy),
    unblamed && h('div', null, 'Failed with ', h('strong', null, 'no dependency to blame')),
    shed && h('div', null, 'Shed under ', h('strong', null, 'overload')),
    line('Degraded by ', reasons),
    more && h('div.quiet', null, 'and more')];
}

/** The server sends each cell as a list. */
export const cellsOf = (route, dependencies) => route.cells
  .map(([column, measured, calls, survived, failed]) => ({route: route.name, dependency: dependencies[column], measured, calls, survived, failed}));

export function evidence({calls, survived, failed}) {
  const outcomes = [failed > 0 && `failed ${plural(failed, 'response')}`, survived > 0 && `${plural(survived, 'response')} survived its failure`];
  return `${plural(calls, 'call')}; ${outcomes.filter(Boolean).join('; ') || 'no response has shown what its failure does'}`;
}

export const sign = measured => h(`span.mark.${measured}`, {'aria-hidden': 'true'}, MEASURED[measured].sign);

export const legend = ({measured: counts}) => Object.entries(MEASURED)
  .map(([measured, {word}]) => h('li', null, sign(measured), ` ${word} `, h('strong', null, count(counts[measured] ?? 0))));
