// Asks for the state every two seconds, and shows it. It keeps no history: all that it says of health is the server's word.

import {showCards, showRecent} from './cards.js';
import {allowChanges, refreshDetails, wireDetails} from './details.js';
import {address, byId, firstFew, h, read, show, SignedOut} from './dom.js';
import {showDrills, wireDrills} from './drills.js';
import {headline, showHeadline} from './headline.js';
import {refreshMap, wireMap} from './map.js';
import {pointedControl, steadily, steadyOrder, wirePointer} from './pointer.js';
import {showRoutes} from './routes.js';
import {refreshSelection, wireSelection} from './selection.js';
import * as view from './views.js';
import {clock, count, span} from './words.js';

const PERIOD_MS = 2000;
const FIRST_DEPENDENCIES = 15;

const inTableOrder = steadyOrder(dependency => dependency.name);
let timer;
let asked = 0;
let latest;

function render(state) {
  const {now, slo, shedding, findings, allFindings} = state;
  const refused = findings.filter(({code}) => code === 'change-refused');
  const changes = state.dependencies.flatMap(dependency => view.changeRows(dependency, now));

  showHeadline(state);
  show('identity', state.application && h('span', null, state.application), h('span.quiet', null, slo.instance));
  show('updated', `Updated ${clock(now)}`);
  byId('refused-section').hidden = !refused.length;
  show('refused', refused.map(view.findingRow));
  byId('active-section').hidden = !showCards(state);
  byId('routes-section').hidden = !showRoutes(state);
  byId('changes-section').hidden = !changes.length;
  show('changes', changes);
  show('scope', `this instance only, since its start ${span(slo.since, now)} ago`);
  show('objectives', view.objectiveCard('availability', state), view.objectiveCard('completeness', state));
  show('shedding', shedding && view.serverLoad(shedding));
  showDependencies(state);
  showRecent(state);
  byId('findings-section').hidden = !findings.length;
  show('findings', findings.map(view.findingRow),
    allFindings > findings.length && h('li.quiet', null, `and ${count(allFindings - findings.length)} more, which the resilience endpoint lists`));
  showDrills(state);
  allowChanges(state.overridesHref);
}

function showDependencies({dependencies}) {
  const rows = inTableOrder([...dependencies].sort(view.worstFirst), pointedControl()?.closest('#dependencies'));
  const unfolded = Math.max(FIRST_DEPENDENCIES, rows.findLastIndex(view.inTrouble) + 1);
  show('dependencies',
    firstFew('more-dependencies', rows, unfolded).map(view.dependencyRow),
    !rows.length && h('tr', null, h('td.quiet', {colspan: 10}, 'None yet. Annotate a method, and its dependency appears here.')));
}

async function refresh() {
  clearTimeout(timer);
  const turn = ++asked;
  const [answer] = await Promise.all([read('state').catch(error => error), refreshDetails()]);
  // An older answer must not overwrite a newer one, nor start a second timer.
  if (turn !== asked) return;
  timer = setTimeout(refresh, PERIOD_MS);
  steadily(document.querySelector('main'), document.scrollingElement, () => showAnswer(answer));
  refreshSelection(latest);
}

function showAnswer(answer) {
  const age = latest && `What you see below is from ${clock(latest.now)}. `;
  if (answer instanceof SignedOut) {
    headline('offline', 'Your sign-in has ended', age, h('a', {href: address('')}, 'Reload to sign in again'));
  } else if (answer instanceof Error) {
    headline('offline', 'This instance does not answer', age, `Trying again (${answer.message}).`);
  } else {
    latest = answer;
    render(answer);
    refreshMap(answer);
  }
}

document.querySelectorAll('button.more').forEach(button => button.addEventListener('click', () => {
  button.ariaExpanded = String(button.ariaExpanded !== 'true');
  showCards(latest);
  showRoutes(latest);
  showDependencies(latest);
}));
wirePointer();
wireDetails(refresh);
wireDrills(refresh);
wireSelection();
// Until the first answer has filled the page, the map is in view wherever it will be.
refresh().then(wireMap);
