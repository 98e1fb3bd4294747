// The running drills, and the form that starts one.

import {byId, h, show} from './dom.js';
import {percent, span} from './words.js';
import {Message, writable, write} from './writes.js';

const FAULTS = {error: 'Errors', latency: 'Latency', off: 'Switched off'};

const message = new Message('drill-message');
let latest;

export function showDrills(state) {
  latest = state;
  const open = writable(state.drills.href);
  byId('drill-form').hidden = !open;
  byId('drills-closed').hidden = open;
  message.check(state);
  show('drills', state.drills.active.map(drill => row(drill, state.now, open)));
  const safestFirst = [...state.dependencies].sort((one, other) => other.hasFallback - one.hasFallback);
  show('drill-dependency', safestFirst.map(({name}) => h('option', {value: name, 'data-key': name}, name)));
  fitForm();
}

export function wireDrills(refresh) {
  byId('drill-form').addEventListener('change', fitForm);
  byId('drill-form').addEventListener('input', () => message.clear());
  byId('drill-form').addEventListener('submit', event => {
    event.preventDefault();
    const fault = byId('drill-fault').value;
    send('POST', byId('drill-dependency').value, {
      fault,
      share: `${byId('drill-share').value}%`,
      delay: fault === 'latency' ? byId('drill-delay').value : undefined,
      duration: byId('drill-duration').value,
    }).then(refresh);
  });
  byId('drills').addEventListener('click', event => {
    const name = event.target.closest('button.stop')?.closest('li').dataset.drill;
    if (name) {
      byId('drill-dependency').focus({preventScroll: true});
      send('DELETE', name).then(refresh);
    }
  });
}

function row(drill, now, stoppable) {
  const what = `${FAULTS[drill.fault]}${drill.delay ? ` of ${drill.delay}` : ''}, ${percent(drill.share, 1)} of calls`;
  return h('li', {'data-key': drill.dependency, 'data-drill': drill.dependency},
    h('span.grow', null, h('strong', null, drill.dependency), ' ', h('span.badge.drill', null, what), ' ',
      h('span.quiet', null, `by ${drill.startedBy}, ${span(now, drill.until)} left`)),
    stoppable && h('button.stop', {type: 'button', 'aria-label': `Stop the drill on ${drill.dependency}`}, 'Stop'));
}

function fitForm() {
  const chosen = latest?.dependencies.find(({name}) => name === byId('drill-dependency').value);
  byId('drill-delay-field').hidden = byId('drill-fault').value !== 'latency';
  byId('drill-warning').hidden = !chosen || chosen.hasFallback;
}

async function send(method, dependency, body) {
  const runs = state => state.drills.active.some(drill => drill.dependency === dependency);
  message.clear();
  try {
    const reply = await write(method, latest.drills.href, dependency, body);
    const holds = state => state.slo.instance !== reply.instance || runs(state) === Boolean(body);
    if (reply.stopped === false) {
      message.warn(`No such drill runs on ${reply.instance}, which answered.`, holds);
    } else {
      message.tell(`${body ? 'Started' : 'Stopped'} on ${reply.instance}.`, holds);
    }
  } catch (error) {
    message.warn(error.message);
  }
}
