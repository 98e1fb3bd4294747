// One row or one column of the map, in words. It is loaded only while it is open.

import {breakable, byId, h, read, show} from './dom.js';
import {cellsOf, evidence, harm, indicator, legend, MEASURED, sign, why} from './routes.js';
import {conditionOf, fact} from './views.js';
import {count} from './words.js';

const WORST_FIRST = Object.keys(MEASURED);

let chosen;
let latest;
let asked = 0;

export function wireSelection() {
  document.querySelector('main').addEventListener('click', event => {
    const {select: kind, name} = event.target.closest('button[data-select]')?.dataset ?? {};
    if (kind) select(kind, name);
  });
  byId('selection-close').addEventListener('click', () => byId('selection').close());
}

/** The kind is `route` or `dependency`. */
export function select(kind, name) {
  chosen = {kind, name};
  show('selection-title', breakable(name));
  show('selection-scope', 'Loading…');
  show('selection-content');
  byId('selection').showModal();
  refreshSelection(latest);
}

export async function refreshSelection(state) {
  latest = state;
  if (!byId('selection').open) return;
  const turn = ++asked;
  const map = await read(`map?${chosen.kind}=${encodeURIComponent(chosen.name)}`).catch(error => error);
  if (turn !== asked) return;
  if (map instanceof Error) {
    show('selection-scope', h('span.bad', null, `Not up to date (${map.message}). Trying again.`));
  } else {
    show('selection-scope', `${chosen.kind}, on `, h('strong', null, map.instance));
    show('selection-content', chosen.kind === 'route' ? ofRoute(map) : ofDependency(map));
  }
}

const section = (title, aside, ...content) => h('section', {'data-key': title}, h('h3', null, title, ' ', h('small', null, aside)), ...content);

const named = wanted => latest?.dependencies.find(({name}) => name === wanted);

const indicators = totals => h('dl', null,
  fact('Availability', indicator(totals, 'availability', latest?.slo) ?? '–'),
  fact('Completeness', indicator(totals, 'completeness', latest?.slo) ?? '–'),
  fact('Responses', harm(totals)));

function ofRoute(map) {
  if (!map.route) return h('p', null, 'It has had no response on this instance.');
  const {lastMinute, sinceStart, byReason, failedBy} = map.route;
  const counted = counts => Object.entries(counts).sort(([, one], [, other]) => other - one).map(([name, times]) => `${name} (${count(times)})`);
  const blamed = Object.values(failedBy).reduce((sum, next) => sum + next, 0);
  return [
    section('Last minute', null, ...lastMinute
      ? [indicators(lastMinute), h('div', null, why(lastMinute))]
      : [h('p', null, 'No response was degraded or has failed.')]),
    section('Since the start', null, indicators(sinceStart),
      h('div', null, why({failedBy: counted(failedBy), reasons: counted(byReason), unblamed: sinceStart.failed > blamed}))),
    measured(map, 'Its dependencies', 'dependency')];
}

function ofDependency(map) {
  const dependency = named(chosen.name);
  return [
    dependency && section('Now', null, h('dl', null,
      fact('State', conditionOf(dependency)), fact('Called', dependency.criticality), dependency.owner && fact('Owner', dependency.owner))),
    measured(map, 'Routes that call it', 'route')];
}

function measured(map, title, other) {
  const cells = map.routes.flatMap(route => cellsOf(route, map.dependencies))
    .sort((one, next) => WORST_FIRST.indexOf(one.measured) - WORST_FIRST.indexOf(next.measured));
  const more = map.allRoutes - map.routes.length;
  return section(title, 'measured since the start',
    h('ul.legend', null, legend(map)),
    h('ul.rows', null,
      cells.map(cell => h('li', {'data-key': cell[other], 'data-measured': cell.measured},
        sign(cell.measured),
        h('span.grow', null, h('strong', null, breakable(cell[other])), ' ',
          cell.failed > 0 && named(cell.dependency)?.criticality === 'optional' && h('span.badge.bad', null, 'Called optional, and is not'),
          h('span.quiet', null, `${MEASURED[cell.measured].word}: ${evidence(cell)}`)))),
      !cells.length && h('li.quiet', null, 'None.'),
      more > 0 && h('li.quiet', null, `and ${count(more)} more, which the criticality endpoint lists`)));
}
