// Routes by dependencies, as a matrix: lines between 50 of each could not be followed. It loads only while it is in view.

import {breakable, byId, h, read, show} from './dom.js';
import {steadily, steadyOrder} from './pointer.js';
import {cellsOf, evidence, legend, MEASURED, sign} from './routes.js';
import {select} from './selection.js';
import {shorten} from './shorten.js';
import {count, plural} from './words.js';

const PERIOD_MS = 6000;
const TYPING_MS = 200;
// Up to so many columns there is room for words.
const ROOMY = 7;
// So many characters fit into an upright header.
const UPRIGHT = 21;
const STEPS = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -Infinity], End: [0, Infinity],
};
const NOW = new Map([['failing', 'bad'], ['blocked', 'bad'], ['degraded', 'warn'], ['incomplete', 'warn']]);

const inRowOrder = steadyOrder(route => route.name);
const inColumnOrder = steadyOrder(name => name);
let dependencies = new Map();
let inView = false;
let asked = 0;
let askedAt = 0;
let typing;
// The matrix is one stop for the Tab key. These name the row and the column of that stop, and are absent for a header.
let cursor = {};

export function wireMap() {
  new IntersectionObserver(changes => {
    inView = changes.at(-1).isIntersecting;
    if (inView) load();
  }).observe(byId('map-section'));
  byId('map-filter').addEventListener('input', () => {
    clearTimeout(typing);
    typing = setTimeout(() => load(true), TYPING_MS);
  });
  const map = byId('map');
  map.addEventListener('keydown', onKey);
  map.addEventListener('pointerover', event => point(event.target.closest('td, th')));
  map.addEventListener('focusin', event => rest(event.target.closest('td, th')));
  map.addEventListener('click', event => choose(event.target));
}

export function refreshMap(state) {
  dependencies = new Map(state.dependencies.map(dependency => [dependency.name, dependency]));
  if (inView && !document.hidden && Math.abs(Date.now() - askedAt) >= PERIOD_MS) load();
}

async function load(filtered) {
  const turn = ++asked;
  const filter = byId('map-filter').value.trim();
  askedAt = Date.now();
  const answer = await read(`map?filter=${encodeURIComponent(filter)}`).catch(error => error);
  if (turn !== asked) return;
  steadily(document.querySelector('main'), document.scrollingElement, () => {
    if (answer instanceof Error) {
      show('map-scope', h('span.bad', null, `Not up to date (${answer.message}). Trying again.`));
    } else {
      draw(answer, filter, !filtered && (byId('map').matches(':hover, :focus-within') || byId('selection').open));
    }
  });
}

function draw(map, filter, inUse) {
  const rows = inRowOrder(map.routes, inUse);
  const columns = inColumnOrder(map.dependencies, inUse);
  if (!rows.some(({name}) => name === cursor.route)) cursor.route = undefined;
  if (!columns.includes(cursor.dependency)) cursor.dependency = undefined;
  byId('map-section').classList.remove('unloaded');
  show('map-scope', scope(map, filter));
  show('map-legend', legend(map));
  byId('map-scroller').hidden = !rows.length;
  byId('map').classList.toggle('roomy', columns.length <= ROOMY);
  byId('map-scroller').style.setProperty('--columns', columns.length);
  const short = shorten(columns, UPRIGHT);
  show('map',
    h('colgroup', null, h('col'), columns.map(() => h('col'))),
    h('thead', null, h('tr', null, h('th', {scope: 'col', tabindex: stop()}, 'Route'), columns.map(name => columnHeader(name, short.get(name))))),
    h('tbody', null, rows.map(route => row(route, columns, map.dependencies))));
  const focused = document.activeElement.closest('#map td, #map th');
  point(byId('map').querySelector('td:hover, th:hover') ?? focused);
}

function scope({routes, dependencies: columns, allRoutes, allDependencies}, filter) {
  if (!allRoutes) return filter ? 'No route or dependency has that in its name.' : 'No route has had a response yet.';
  const part = (shown, all, ...noun) => `${shown < all ? `${count(shown)} of ` : ''}${plural(all, ...noun)}`;
  const cut = routes.length < allRoutes || columns.length < allDependencies;
  return `${part(routes.length, allRoutes, 'route')} and ${part(columns.length, allDependencies, 'dependency', 'dependencies')}`
    + `, trouble first.${cut ? ' Filter to see the others.' : ''}`;
}

const stop = (route, dependency) => (cursor.route === route && cursor.dependency === dependency ? 0 : -1);

/** Counts are since the start. A header tells what is wrong now. */
function header(kind, name, condition, tabindex, text) {
  const tone = NOW.get(condition);
  const label = tone ? `${name}, ${condition} now` : name;
  return h('button.name', {type: 'button', tabindex, 'data-select': kind, 'data-name': name, 'aria-label': label, 'aria-haspopup': 'dialog'},
    tone && h(`span.${tone}`, null, tone === 'bad' ? '■ ' : '◆ '), text);
}

function columnHeader(name, short) {
  const {condition, noCallsSince} = dependencies.get(name) ?? {};
  const text = short === name ? name : [h('span.short', {title: name}, short), h('span.whole', null, name)];
  return h('th', {scope: 'col', 'data-key': name}, header('dependency', name, !noCallsSince && condition, stop(undefined, name), text));
}

function row(route, columns, names) {
  const cells = new Map(cellsOf(route, names).map(cell => [cell.dependency, cell]));
  return h('tr', {'data-key': route.name},
    h('th', {scope: 'row'}, header('route', route.name, route.status, stop(route.name), breakable(route.name))),
    columns.map(name => {
      const cell = cells.get(name);
      const word = cell && MEASURED[cell.measured].word;
      return h('td',
        {'data-key': name, 'data-measured': cell?.measured, tabindex: stop(route.name, name), 'aria-label': cell ? `${word}: ${evidence(cell)}` : 'Not called'},
        cell && sign(cell.measured), cell && h('span.word', null, ` ${word}`));
    }));
}

const focusable = cell => cell.querySelector('button') ?? cell;

/** Tells a cell in words, and lights its column. */
function point(cell) {
  const map = byId('map');
  map.querySelector('col.lit')?.classList.remove('lit');
  if (cell?.cellIndex) map.querySelectorAll('col')[cell.cellIndex].classList.add('lit');
  const words = cell && focusable(cell).ariaLabel;
  show('map-readout', words
    ? [cell.tagName === 'TD' && h('strong', null, `${cell.parentElement.dataset.key} → ${cell.dataset.key}. `), words]
    : h('span.quiet', null, 'Point at a cell, or move with the arrow keys. A name opens all that is known of it.'));
}

function rest(cell) {
  byId('map').querySelector('[tabindex="0"]')?.setAttribute('tabindex', -1);
  focusable(cell).tabIndex = 0;
  cursor = {route: cell.parentElement.dataset.key, dependency: cell.dataset.key};
  point(cell);
}

/** A cell stands for its route. Headers are buttons, which need no help. */
function choose(target) {
  const route = target.closest('td')?.parentElement.dataset.key;
  if (route !== undefined) select('route', route);
}

function onKey(event) {
  const cell = event.target.closest('td, th');
  if (event.key === 'Enter' && cell.tagName === 'TD') {
    event.preventDefault();
    choose(cell);
  }
  const step = STEPS[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const within = (all, index) => all[Math.max(0, Math.min(all.length - 1, index))];
  const next = within(within(byId('map').rows, cell.parentElement.rowIndex + step[0]).cells, cell.cellIndex + step[1]);
  focusable(next).focus({preventScroll: true});
  next.scrollIntoView({block: 'nearest', inline: 'nearest'});
}
