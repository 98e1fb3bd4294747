// The few words for whoever reads nothing else. They choose among what the server tells, and judge no dependency.

import {byId, h, show} from './dom.js';
import {clock, latest, names, percent, plural} from './words.js';

// The server's last minute has up to ten seconds more.
const LAST_MINUTE_MS = 70_000;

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
  const live = (entries, tone, word) => listed(entries.filter(entry => !entry.noCallsSince).map(nameOf), tone, all => `${word}: ${all}`);
  const silent = (entries, tone, word) => {
    const quiet = entries.filter(entry => entry.noCallsSince);
    return listed(quiet.map(nameOf), tone, all => `Was ${word}: ${all}. ${noCalls(quiet)}`, 'Only an answer can show that it is over.');
  };
  const told = [...failing, ...degraded].map(({dependency}) => dependency);
  const failures = failedResponses(state);
  return [
    live(failing, 'failing', 'Failing'),
    ...failures.filter(({tone}) => tone === 'failing'),
    silent(failing, 'failing', 'failing'),
    live(degraded, 'degraded', 'Degraded'),
    ...failures.filter(({tone}) => tone !== 'failing'),
    listed(inCondition(state, 'blocked').filter(name => !told.includes(name)), 'degraded', all => `Blocked: ${all}`),
    silent(degraded, 'degraded', 'degraded'),
    listed(unblocked, 'degraded', all => `Unblocked: ${all}`, 'Only an answer can show that it works.')];
}

/** Failures of the last minute that no failing dependency accounts for. They are red only beyond the objective. */
function failedResponses(state) {
  const {now, lastMinute, slo: {availability: {objective}}, hurtRoutes: {worst}, degradations: {failing, recentFailing}} = state;
  const tooMany = lastMinute.failed > lastMinute.total * (1 - objective);
  const tone = tooMany ? 'failing' : 'degraded';
  const routes = cause => worst.filter(route => route.lastMinute[cause] && route.lastMinute.availability < objective).map(({name}) => name);
  const found = [
    listed(routes('unblamed'), tone, all => `Failed in the last minute: ${all}`, 'No dependency is to blame.'),
    listed(routes('shed'), tone, all => `Shed in the last minute: ${all}`, 'This instance had more requests than it could take.')].filter(Boolean);
  if (found.length || failing.length || !tooMany) return found;
  const ended = recentFailing.filter(({lastSeen}) => Date.parse(now) - Date.parse(lastSeen) <= LAST_MINUTE_MS).map(({dependency}) => dependency);
  const back = inCondition(state, 'healthy').filter(name => ended.includes(name));
  return [listed(back, 'degraded', all => `Answers again: ${all}`)
    || {tone: ended.length ? 'degraded' : 'failing', text: 'Responses failed in the last minute'}];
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

function traffic({lastMinute: {total, degraded, failed}}) {
  const share = part => (part ? percent(part / total, part < total / 10 ? 1 : 0) : 'none');
  return total
    ? `Of ${plural(total, 'response')} in the last minute, ${share(degraded)} degraded and ${share(failed)} failed.`
    : 'No responses in the last minute.';
}

function drillBadge({drills}, marked) {
  const drilled = drills.active.filter(drill => drill.marked === marked).map(({dependency}) => dependency);
  return drilled.length > 0 && h('span.badge.drill', null, `${marked ? 'Marked drill' : 'Drill'} on ${names(drilled)}`);
}
