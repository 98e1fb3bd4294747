// Asks for the state every two seconds, and shows it.

import {allowChanges, refreshDetails, wireDetails} from './details.js';
import {byId, h, read, show} from './dom.js';
import {showDrills, wireDrills} from './drills.js';
import {pointedControl, steadily, wirePointer} from './pointer.js';
import * as view from './views.js';
import {clock, span} from './words.js';

const PERIOD_MS = 2000;
const TREND_MS = 10_000;
const MAX_RECENT = 6;
const WORST_FIRST = ['Failing', 'Blocked', 'Degraded', 'Recovering', 'Errors', 'Healthy', 'Unused'];

let history = [];
let order = [];
let timer;
let asked = 0;
let lastAnswer;

function totalsOf({state: {calls}}) {
  return {calls: Object.values(calls).reduce((sum, next) => sum + next, 0), failed: calls.failure + calls.rejected};
}

/** What each dependency's counts gained in the last seconds. Another instance may answer next, with other counts. */
function trends(state) {
  const run = state.slo.instance + state.slo.since;
  const at = Date.parse(state.now);
  const totals = new Map(state.dependencies.map(dependency => [dependency.name, totalsOf(dependency)]));
  history = [...history.filter(past => Math.abs(at - past.at) <= TREND_MS).slice(-20), {run, at, totals}];
  const oldest = history.find(past => past.run === run).totals;
  return name => {
    const now = totals.get(name);
    const then = oldest.get(name) ?? now;
    return {calls: now.calls - then.calls, failed: now.failed - then.failed};
  };
}

/** A call that ends in a 404 has failed too, so errors alone raise no alarm: responses must fail as well. */
function conditionOf(dependency, trend, state) {
  const breaker = dependency.state.breaker?.state;
  const degraded = state.degradations.active.some(entry => entry.dependency === dependency.name);
  const errors = trend.failed > trend.calls / 20;
  if ((errors && view.responsesFail(state)) || (breaker === 'open' && !degraded && !dependency.hasFallback)) return 'Failing';
  if (dependency.state.blocked) return 'Blocked';
  if (degraded || breaker === 'open') return 'Degraded';
  if (breaker === 'half-open') return 'Recovering';
  if (errors) return 'Errors';
  return totalsOf(dependency).calls ? 'Healthy' : 'Unused';
}

/** While the pointer is on a name, the rows keep their places. */
function inTableOrder(rows) {
  if (!pointedControl()?.closest('#dependencies')) order = rows.map(row => row.dependency.name);
  const places = new Map(order.map((name, place) => [name, place]));
  const placeOf = row => places.get(row.dependency.name) ?? order.length;
  return [...rows].sort((one, other) => placeOf(one) - placeOf(other));
}

function headline(state, text, ...detail) {
  byId('headline').dataset.state = state;
  document.body.classList.toggle('offline', state === 'offline');
  document.title = `${text} · Ballast`;
  show('verdict', text);
  show('traffic', ...detail);
}

function render(state) {
  const {now, slo, shedding, findings, degradations: {active, recent}} = state;
  const trendOf = trends(state);
  const rows = state.dependencies
    .map(dependency => ({dependency, condition: conditionOf(dependency, trendOf(dependency.name), state)}))
    .sort((one, other) => WORST_FIRST.indexOf(one.condition) - WORST_FIRST.indexOf(other.condition));
  const failing = rows.filter(row => row.condition === 'Failing').map(row => row.dependency);
  const verdict = view.verdict(state, failing);
  const refused = findings.filter(({code}) => code === 'change-refused');
  const changes = state.dependencies.flatMap(dependency => view.changeRows(dependency, now));

  headline(verdict.state, verdict.text, view.traffic(state));
  show('identity', state.application && h('span', null, state.application), h('span.quiet', null, slo.instance));
  show('updated', `Updated ${clock(now)}`);
  byId('refused-section').hidden = !refused.length;
  show('refused', refused.map(view.findingRow));
  byId('changes-section').hidden = !changes.length;
  show('changes', changes);
  byId('active-section').hidden = !active.length && !failing.length;
  show('active',
    failing.map(dependency => view.failingCard(dependency, trendOf(dependency.name))),
    active.map(entry => view.activeCard(entry, now)));
  show('scope', `this instance only, since its start ${span(slo.since, now)} ago`);
  show('objectives', view.objectiveCard('availability', state), view.objectiveCard('completeness', state));
  show('shedding', shedding && view.serverLoad(shedding));
  show('dependencies', rows.length
    ? inTableOrder(rows).map(({dependency, condition}) => view.dependencyRow(dependency, dependency.state.blocked ? 'Blocked' : condition, totalsOf(dependency)))
    : h('tr', null, h('td.quiet', {colspan: 9}, 'None yet. Annotate a method, and its dependency appears here.')));
  show('recent', recent.length
    ? recent.slice(0, MAX_RECENT).map(entry => view.recentRow(entry, now))
    : h('li.quiet', null, 'No degradation has ended yet.'));
  byId('findings-section').hidden = !findings.length;
  show('findings', findings.map(view.findingRow));
  showDrills(state);
  allowChanges(state.overridesHref);
}

async function refresh() {
  clearTimeout(timer);
  const turn = ++asked;
  const [answer] = await Promise.all([read('state').catch(error => error), refreshDetails()]);
  // An older answer must not overwrite a newer one, nor start a second timer.
  if (turn !== asked) return;
  timer = setTimeout(refresh, PERIOD_MS);
  steadily(document.querySelector('main'), document.scrollingElement, () => showAnswer(answer));
}

function showAnswer(answer) {
  if (answer instanceof Error) {
    headline('offline', 'This instance does not answer',
      lastAnswer && `What you see below is from ${clock(lastAnswer)}. `, `Trying again (${answer.message}).`);
  } else {
    lastAnswer = answer.now;
    render(answer);
  }
}

wirePointer();
wireDetails(refresh);
wireDrills(refresh);
refresh();
