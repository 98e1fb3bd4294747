// The server's episodes: a card for each dependency that has some, and a row for each that has ended.

import {breakable, firstFew, h, show} from './dom.js';
import {drillMark, fact} from './views.js';
import {cause, clock, count, dimension, latest, pastCause, plural, span} from './words.js';

const FIRST_CARDS = 6;
const MAX_RECENT = 6;
const LONG_SILENCE_MS = 60_000;

const isFailure = entry => entry.reason === undefined;
const isPassedOn = entry => entry.cause === 'downstream';

export function showCards({degradations: {failing, active, leftOut}, dependencies}) {
  const known = new Map(dependencies.map(dependency => [dependency.name, dependency]));
  const groups = new Map();
  for (const entry of [...failing, ...active]) {
    // A note by the application has no dependency.
    const key = JSON.stringify(entry.dependency ?? [entry.reason]);
    groups.set(key, [...groups.get(key) ?? [], entry]);
  }
  show('active', firstFew('more-cards', [...groups], FIRST_CARDS).map(([key, entries]) => card(key, entries, known.get(entries[0].dependency))));
  show('left-out', leftOut > 0 && `${count(leftOut)} more are listed only by the degradations endpoint.`);
  return groups.size;
}

function card(key, entries, dependency) {
  const [first] = entries;
  const name = first.dependency ?? first.reason;
  const unblocked = dependency?.condition === 'unblocked';
  const recovering = entries.every(entry => entry.recovering);
  const fails = isFailure(first) && !unblocked && !first.recovering;
  const origins = new Map(entries.filter(({origin}) => origin).map(({origin}) => [origin.dependency, origin]));
  const onlyPassedOn = entries.every(isPassedOn);
  const allDrills = entries.every(entry => entry.drill);
  const silence = first.noCallsSince;
  const lost = new Set(entries.filter(entry => !isFailure(entry) && !isPassedOn(entry)).flatMap(entry => Object.keys(entry.byDimension)));
  const about = {'data-key': key, 'data-card': name, 'data-reason': entries.find(entry => entry.reason)?.reason, 'data-failing': fails && name};
  return h(`article.panel.card${fails ? '.bad' : ''}`, about,
    h('div.title', null,
      h('h3', null, name),
      fails && h('span.badge.bad', null, silence ? 'Was failing' : 'Failing'),
      recovering && h('span.badge.warn', null, 'Recovering'),
      unblocked && h('span.badge.warn', null, 'Unblocked'),
      onlyPassedOn && !recovering && h('span.badge.warn', null, silence ? 'Was up, but incomplete' : 'Up, but incomplete'),
      !recovering && [...lost].map(each => h('span.badge.warn', null, dimension(each))),
      drillMark(allDrills)),
    silence && h('p.silence', null, `No calls since ${clock(silence)}, so nothing is known of it now.`),
    recovering && h('p.silence', null, `Good answers since ${clock(latest(entries.map(entry => entry.answeringSince)))}. It is over if they go on.`),
    // That is what they see when it is down.
    first.userSees && !onlyPassedOn && !recovering && h('p.sees', null, first.userSees),
    entries.map(entry => h('div.episode', null,
      (isPassedOn(entry) || entries.length > 1 || (entry.reason ?? name) !== name)
        && h('p', null, summary(entry, Boolean(silence) || fails || entry.recovering), ' ', drillMark(entry.drill && !allDrills)),
      facts(entry, dependency))),
    [...origins.values()].map(origin => h('div.origin', {'data-key': origin.dependency},
      h('p', null, 'The failure came from ', h('strong', null, origin.dependency), `, which ${name} calls.`),
      action(origin, `Owner of ${origin.dependency}`))),
    action(first, onlyPassedOn || origins.size ? `Owner of ${name}` : 'Owner'));
}

/** The services that a reason has come through. The last is what the one before it did without. */
function pathOf({reason, dependency}) {
  const own = `${dependency}/`;
  return [dependency, ...(reason.startsWith(own) ? reason.slice(own.length) : reason).split('/')];
}

function summary(entry, past) {
  if (isFailure(entry)) return h('strong', null, 'Failed responses');
  if (!isPassedOn(entry)) return ['Degraded: ', h('strong', null, entry.reason)];
  const path = pathOf(entry);
  const [nearer, missing] = path.slice(-2);
  const answers = past ? 'answered' : 'answers';
  const part = h('strong', null, missing === 'other' ? 'some other part' : missing);
  return path.length === 2
    ? [`${nearer} ${answers} without `, part, '.']
    : [`${path[0]} ${answers} with less, because ${nearer === '...' ? 'a service further down' : nearer} ${answers} without `, part, '.'];
}

function causeOf(entry, dependency) {
  if (isPassedOn(entry)) return ['Down the chain: ', pathOf(entry).join(' → ')];
  const over = entry.noCallsSince || entry.recovering
    || (entry.cause === 'blocked' && !dependency?.state.blocked)
    || (entry.cause === 'drill' && !dependency?.state.drill);
  return [over ? pastCause(entry.cause) : cause(entry.cause),
    entry.drill && !dependency?.state.drill && h('span.quiet', null, ' in a drill that has ended')];
}

const uses = entry => plural(entry.count, isFailure(entry) ? 'failed response' : 'call');

/** It has lasted until it was last seen: neither silence nor the wait for more good answers counts. */
function facts(entry, dependency) {
  const lasted = entry.since === entry.lastSeen ? '' : `for ${span(entry.since, entry.lastSeen)}, `;
  return h('dl', null,
    fact('Cause', ...causeOf(entry, dependency)),
    fact('Since', clock(entry.since), h('span.quiet', null, ` ${lasted}${uses(entry)}`)),
    entry.routes.length > 0 && fact('Routes', routeList(entry)));
}

const routeList = ({routes, moreRoutes, routesAreCut}) => h('ul.routes', null,
  routes.map(route => h('li', null, breakable(route))),
  moreRoutes > 0 && h('li.quiet', null, `and ${routesAreCut ? 'at least ' : ''}${moreRoutes} more`));

function runbook(text) {
  if (!text) return null;
  // A web address, or a path on this server. A browser takes //host and /\host for another server.
  return /^(https?:\/\/|\/(?![/\\]))\S+$/i.test(text)
    ? h('a.runbook', {href: text, target: '_blank', rel: 'noopener noreferrer'}, 'Open runbook')
    : h('span.runbook', null, `Runbook: ${text}`);
}

const action = (about, owner) => (about.owner || about.runbook)
  && h('div.action', null, h('span.quiet', null, about.owner && `${owner}: ${about.owner}`), runbook(about.runbook));

export function showRecent({now, degradations: {recent, recentFailing}}) {
  const ended = [...recentFailing, ...recent].sort((one, other) => Date.parse(other.until) - Date.parse(one.until));
  show('recent', ended.length
    ? ended.slice(0, MAX_RECENT).map(entry => recentRow(entry, now))
    : h('li.quiet', null, 'No degradation or outage has ended yet.'));
}

function recentRow(entry, now) {
  const failure = isFailure(entry);
  const unseen = Date.parse(entry.until) - Date.parse(entry.lastSeen) >= LONG_SILENCE_MS;
  return h('li', {'data-reason': entry.reason, 'data-failing': failure && entry.dependency},
    h('span.grow', null,
      h('strong', null, entry.reason ?? entry.dependency), ' ', failure && h('span.badge.bad', null, 'Outage'), ' ', drillMark(entry.drill), ' ',
      h('span.quiet', null,
        `${failure ? 'Failing' : dimension(entry.dimension)} for ${span(entry.since, entry.until)} from ${clock(entry.since)}, ${uses(entry)}. ${pastCause(entry.cause)}.`,
        unseen && ` Last seen at ${clock(entry.lastSeen)}.`)),
    h('span.quiet.when', {title: clock(entry.until)}, `${span(entry.until, now)} ago`));
}
