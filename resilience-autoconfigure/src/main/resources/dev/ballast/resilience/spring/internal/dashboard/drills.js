// The drills that run or have just ended, and the form that starts one.

import {byId, h, show} from './dom.js';
import {harm} from './routes.js';
import {clock, count, percent, plural, span} from './words.js';
import {Message, writable, write} from './writes.js';

const FAULTS = {error: 'Errors', latency: 'Latency', off: 'Switched off'};
const ENDINGS = {expired: 'Ran its time', stopped: 'Stopped', replaced: 'Replaced by another'};
const MAX_ENDED = 4;

const message = new Message('drill-message');
// By id, the replies that started marked drills, until those end. Nothing else has their tokens.
const started = new Map();
const stopping = new Set();
let starting = false;
// The latest start from this page, for as long as its drill runs.
let lastStart;
let latest;

export function showDrills(state) {
  latest = state;
  const open = writable(state.drills.href);
  byId('drill-form').hidden = !open;
  byId('drills-closed').hidden = open;
  if (lastStart && isOver(lastStart.reply, state)) lastStart = undefined;
  message.check(state);
  show('drills', listed(state).map(drill => row(drill, state.now, open)));
  const safestFirst = [...state.dependencies].sort((one, other) => other.hasFallback - one.hasFallback);
  show('drill-dependency', safestFirst.map(({name}) => h('option', {value: name, 'data-key': name}, name)));
  fitForm();
}

export function wireDrills(refresh) {
  byId('drill-form').addEventListener('change', fitForm);
  byId('drill-form').addEventListener('input', () => message.clear());
  byId('drill-form').addEventListener('submit', event => {
    event.preventDefault();
    if (!starting) start().then(refresh);
  });
  byId('drills').addEventListener('click', event => {
    const button = event.target.closest('button');
    const {key: id, drill: dependency} = button?.closest('li').dataset ?? {};
    if (button?.matches('.copy')) {
      copy(button.previousElementSibling, id);
    } else if (id && !stopping.has(id)) {
      stop(dependency, id).then(refresh);
    }
  });
}

/** Of a drill on another instance, only its time is known. */
const isOver = ({id, instance, until}, state) => (instance === state.drills.instance
  ? !running(state).includes(id)
  : Date.parse(until) <= Date.parse(state.now));

/** By their starts, so that a drill keeps its place when it ends, and no other's button takes the place of its own. */
function listed(state) {
  const {active, recent} = state.drills;
  for (const [id, drill] of started) {
    if (isOver(drill, state)) started.delete(id);
  }
  // Behind a load balancer the next answer may be another instance's, and a token must not go with it.
  const elsewhere = [...started.values()].filter(({id}) => !running(state).includes(id));
  return [...active, ...elsewhere, ...recent.slice(0, MAX_ENDED)]
    .sort((one, other) => other.since.localeCompare(one.since) || one.id.localeCompare(other.id));
}

function row(drill, now, stoppable) {
  const what = `${FAULTS[drill.fault]}${drill.delay ? ` of ${drill.delay}` : ''}, ${percent(drill.share, 1)} of ${drill.marked ? 'marked ' : ''}calls`;
  return h('li', {'data-key': drill.id, 'data-drill': drill.dependency, 'data-ended': drill.ended},
    h('span.grow', null,
      h('strong', null, drill.dependency), ' ', h(drill.ended ? 'span.badge' : 'span.badge.drill', null, what), ' ',
      drill.ended === 'stop-after' && h('span.badge.bad', null, 'Stopped itself'),
      h('span.quiet', null, drill.ended ? ending(drill) : course(drill, now)),
      drill.responses && h('span.quiet', null, `Marked requests: ${drill.responses.total ? harm(drill.responses) : 'none'}`)),
    stoppable && h('button.stop',
      {type: 'button', 'aria-label': `Stop the drill on ${drill.dependency}`, 'aria-disabled': drill.ended && 'true'}, 'Stop'),
    drill.marked && !drill.ended && token(started.get(drill.id)));
}

function course({startedBy, instance, until, stopAfter, failedResponses}, now) {
  const limit = stopAfter ? `, stops at ${plural(stopAfter, 'failed response')} (${count(failedResponses)} so far)` : '';
  return `by ${startedBy}${instance ? ` on ${instance}` : ''}, ${span(now, until)} left${limit}`;
}

function ending({ended, since, until, failedResponses}) {
  return `${ENDINGS[ended] ?? 'Reached its limit'} at ${clock(until)}, after ${span(since, until)} and ${plural(failedResponses, 'failed response')}`;
}

function token(reply) {
  return h('div.token', null, reply
    ? [h('code', null, `-H 'X-Drill: ${reply.token}'`),
      h('button.plain.copy', {type: 'button', 'aria-label': `Copy the header for the drill on ${reply.dependency}`}, 'Copy'),
      h('small', null, `Add this to curl, for ${reply.instance}. It is shown only here, and is gone if you reload.`),
      reply.warning && h('small', null, h('span.warn', null, reply.warning))]
    : h('small', null, 'Its token was shown once, where it was started.'));
}

/** The clipboard is closed to a page that came over plain HTTP. */
async function copy(header, id) {
  try {
    await navigator.clipboard.writeText(header.textContent);
    message.tell('Copied.', () => started.has(id));
  } catch {
    getSelection().selectAllChildren(header);
    message.tell('The header is selected. Copy it with your keyboard or menu.', () => started.has(id));
  }
}

function fitForm() {
  const chosen = latest?.dependencies.find(({name}) => name === byId('drill-dependency').value);
  const struck = byId('drill-marked').checked ? 'marked' : 'real';
  byId('drill-delay-field').hidden = byId('drill-fault').value !== 'latency';
  show('drill-warning', chosen && !chosen.hasFallback && `This dependency has a method without a fallback: ${struck} requests may fail.`);
}

const running = state => state.drills.active.map(({id}) => id);

/** Only the instance that a message is about can make it untrue. */
const whileOn = (instance, holds) => state => state.drills.instance !== instance || holds(state);

function refused(error) {
  const before = running(latest).join();
  message.warn(error.message, whileOn(latest.drills.instance, state => running(state).join() === before));
}

async function start() {
  const dependency = byId('drill-dependency').value;
  const fault = byId('drill-fault').value;
  const plan = {
    fault,
    share: `${byId('drill-share').value}%`,
    delay: fault === 'latency' ? byId('drill-delay').value : undefined,
    duration: byId('drill-duration').value,
    marked: String(byId('drill-marked').checked),
    stopAfter: byId('drill-stop-after').value || undefined,
  };
  const form = JSON.stringify([dependency, plan]);
  // A second press would replace the drill, and void its token.
  if (form === lastStart?.form) {
    message.tell(`That drill already runs, on ${lastStart.reply.instance}. Stop it first, or change the form.`, () => Boolean(lastStart));
    return;
  }
  message.clear();
  starting = true;
  try {
    const reply = await write('POST', latest.drills.href, dependency, plan);
    lastStart = {form, reply};
    if (reply.token) started.set(reply.id, reply);
    message.tell(`Started the drill on ${reply.dependency}, on ${reply.instance}.`, whileOn(reply.instance, state => running(state).includes(reply.id)));
  } catch (error) {
    refused(error);
  }
  starting = false;
}

async function stop(dependency, id) {
  message.clear();
  stopping.add(id);
  try {
    const {stopped, instance} = await write('DELETE', latest.drills.href, dependency, undefined, `?id=${encodeURIComponent(id)}`);
    if (stopped) {
      started.delete(id);
      if (lastStart?.reply.id === id) lastStart = undefined;
      message.tell(`Stopped the drill on ${dependency}, on ${instance}.`,
        whileOn(instance, state => !state.drills.active.some(drill => drill.dependency === dependency)));
    } else {
      message.warn(`That drill on ${dependency} does not run on ${instance}, which answered.`);
    }
  } catch (error) {
    refused(error);
  }
  stopping.delete(id);
}
