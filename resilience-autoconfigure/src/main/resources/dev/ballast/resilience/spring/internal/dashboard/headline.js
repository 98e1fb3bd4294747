// The few words for whoever reads nothing else. They choose among what the server tells, and judge no dependency.

import {byId, h, show} from './dom.js';
import {clock, latest, names, percent, plural} from './words.js';

export function headline(tone, text, ...detail) {
  byId('headline').dataset.state = tone;
  document.body.classList.toggle('offline', tone === 'offline');
  document.title = `${text} · Ballast`;
  show('verdict', text);
  show('traffic', ...detail);
}

/** The worst that is true is the headline, and the rest follows it. */
export function showHeadline(state) {
  const [worst = calm(state), ...others] = troubles(state).filter(Boolean);
  const erring = inCondition(state, 'errors');
  headline(worst.tone, worst.text,
    h('span', null, traffic(state), worst.more && ` ${worst.more}`),
    others.map(({tone, text}) => h(`span.badge.${tone === 'failing' ? 'bad' : 'warn'}`, null, text)),
    erring.length > 0 && h('span.badge.warn', null, `Errors: ${names(erring)}`),
    drillBadge(state, false), drillBadge(state, true));
}

const inCondition = ({dependencies}, wanted) => dependencies.filter(({condition}) => condition === wanted).map(({name}) => name);

const listed = (all, tone, words, more) => all.length > 0 && {tone, text: words(names([...new Set(all)])), more};

function troubles(state) {
  const unblocked = inCondition(state, 'unblocked');
  const [failing, degraded] = [state.degradations.failing, state.degradations.active]
    .map(entries => entries.filter(({dependency}) => !unblocked.includes(dependency)));
  const nameOf = entry => entry.reason ?? entry.dependency;
  const live = (entries, tone, word) => listed(entries.filter(entry => !entry.noCallsSince && !entry.recovering).map(nameOf), tone, all => `${word}: ${all}`);
  const silent = (entries, tone, word) => {
    const quiet = entries.filter(entry => entry.noCallsSince);
    return listed(quiet.map(nameOf), tone, all => `Was ${word}: ${all}. ${noCalls(quiet)}`, 'Only an answer can show that it is over.');
  };
  const told = [...failing, ...degraded].map(({dependency}) => dependency);
  const recovering = [...failing, ...degraded].filter(entry => entry.recovering);
  const failures = failedResponses(state);
  return [
    live(failing, 'failing', 'Failing'),
    ...failures.filter(({tone}) => tone === 'failing'),
    silent(failing, 'failing', 'failing'),
    live(degraded, 'degraded', 'Degraded'),
    ...failures.filter(({tone}) => tone !== 'failing'),
    unanswered(state),
    listed(inCondition(state, 'blocked').filter(name => !told.includes(name)), 'degraded', all => `Blocked: ${all}`),
    silent(degraded, 'degraded', 'degraded'),
    listed(recovering.map(nameOf), 'degraded', all => `Recovering: ${all}`, 'Good answers have begun. It is over if they go on.'),
    listed(unblocked, 'degraded', all => `Unblocked: ${all}`, 'Only an answer can show that it works.')];
}

/** It is never red, since the call may be a stream that works. */
function unanswered({dependencies}) {
  const waiting = dependencies.filter(({waitingSince}) => waitingSince);
  const since = latest(waiting.map(({waitingSince}) => waitingSince));
  return listed(waiting.map(({name}) => name), 'degraded', all => `No answer from ${all} since ${clock(since)}`, 'A call hangs, or is a long stream.');
}

/** Failures of the last minute that no failing dependency accounts for. They are red only beyond the objective. */
function failedResponses(state) {
  const {lastMinute, slo: {availability: {objective}}, hurtRoutes: {worst}, degradations: {failing, recentFailing}} = state;
  const tooMany = lastMinute.failed > lastMinute.total * (1 - objective);
  const tone = tooMany ? 'failing' : 'degraded';
  const routes = cause => worst.filter(route => route.lastMinute[cause] && route.lastMinute.availability < objective).map(({name}) => name);
  const found = [
    listed(routes('unblamed'), tone, all => `Failed in the last minute: ${all}`, 'No dependency is to blame.'),
    listed(routes('shed'), tone, all => `Shed in the last minute: ${all}`, 'This instance had more requests than it could take.')].filter(Boolean);
  if (found.length || failing.length || !tooMany) return found;
  const ended = [
    ...worst.flatMap(route => route.lastMinute.failedBy),
    ...recentFailing.filter(({lastSeen}) => Date.parse(lastSeen) >= Date.parse(lastMinute.since)).map(({dependency}) => dependency)];
  const back = inCondition(state, 'healthy').filter(name => ended.includes(name));
  const text = 'Responses failed in the last minute';
  return [listed(back, 'degraded', all => `Answers again: ${all}`)
    || listed(ended, 'degraded', all => `${text}: ${all}`, 'The outage has ended.')
    || listed(worst.filter(route => route.lastMinute.failed).map(({name}) => name), 'failing', all => `${text}: ${all}`)
    || {tone: 'failing', text}];
}

function noCalls(entries) {
  const since = latest(entries.map(({noCallsSince}) => noCallsSince));
  return since ? `No calls since ${clock(since)}` : 'No calls yet';
}

/** Green takes calls that were answered. */
function calm(state) {
  const {dependencies, lastMinute} = state;
  const called = dependencies.some(({condition, noCallsSince}) => condition !== 'no-calls' && !noCallsSince);
  if (!called && (dependencies.length || !lastMinute.total)) {
    return {tone: 'idle', text: noCalls(dependencies), more: 'Nothing is known to be wrong.'};
  }
  const idle = inCondition(state, 'no-calls');
  return {tone: 'ok', text: 'Nothing is degraded', more: idle.length > 0 && `No calls lately to ${names(idle)}.`};
}

function traffic({lastMinute: {total, degraded, failed}, degradations: {active}}) {
  if (!total) return 'No responses in the last minute.';
  const share = part => (part ? percent(part / total, part < total / 10 ? 1 : 0) : 'none');
  const all = `Of ${plural(total, 'response')} in the last minute`;
  if (degraded || !active.length) return `${all}, ${share(degraded)} degraded and ${share(failed)} failed.`;
  // A degradation is named beside this, so "none degraded" would seem to deny it.
  return `${all}, ${share(failed)} failed.${failed ? ' One that is degraded and fails counts only as failed.' : ''}`;
}

function drillBadge({drills}, marked) {
  const drilled = drills.active.filter(drill => drill.marked === marked).map(({dependency}) => dependency);
  return drilled.length > 0 && h('span.badge.drill', null, `${marked ? 'Marked drill' : 'Drill'} on ${names(drilled)}`);
}
