// Numbers, times and causes as people read them.

const HALF_A_DAY_MS = 12 * 3600_000;

// What is happening, and what was.
const CAUSES = new Map([
  ['error', ['Calls fail', 'Calls failed']],
  ['timeout', ['Calls time out', 'Calls timed out']],
  ['refused', ['It refuses the calls', 'It refused the calls']],
  ['breaker-open', ['Its breaker is open', 'Its breaker was open']],
  ['bulkhead-full', ['Its bulkhead is full', 'Its bulkhead was full']],
  ['throttled', ['Calls are throttled', 'Calls were throttled']],
  ['rate-limited', ['Over its rate limit']],
  ['pool-full', ['No thread is free for it', 'No thread was free for it']],
  ['shed', ['Skipped under overload']],
  ['blocked', ['A block rejects the calls', 'A block rejected the calls']],
  ['drill', ['Switched off by a drill', 'Switched off']],
  ['deadline-exhausted', ['No time was left']],
  ['unknown-result', ['The outcome is unknown', 'The outcome was unknown']],
  ['application', ['Noted by the application']],
  ['downstream', ['Reported from down the chain']],
]);

const DIMENSIONS = new Map([
  ['COMPLETENESS', 'Missing'],
  ['FRESHNESS', 'Stale'],
  ['ACCURACY', 'Less accurate'],
  ['SPEED', 'Slower'],
  ['COVERAGE', 'Partial'],
]);

export const cause = word => CAUSES.get(word)?.[0] ?? word;

export const pastCause = word => CAUSES.get(word)?.at(-1) ?? word;

export const dimension = word => DIMENSIONS.get(word) ?? word;

export const count = number => number.toLocaleString('en');

export const plural = (number, noun, nouns = `${noun}s`) => `${count(number)} ${number === 1 ? noun : nouns}`;

/** Never rounds to 0% or 100% what is not. */
export function percent(ratio, digits = 0) {
  const step = 10 ** -digits;
  const value = ratio > 0 && ratio < 1 ? Math.min(100 - step, ratio * 100) : ratio * 100;
  return value > 0 && value < step ? `<${step.toFixed(digits)}%` : `${Number(value.toFixed(digits))}%`;
}

export const times = rate => `${rate >= 100 ? count(Math.round(rate)) : Number(rate.toFixed(1))}×`;

export function span(from, to) {
  const seconds = Math.max(0, Math.round((Date.parse(to) - Date.parse(from)) / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (seconds < 60) return `${seconds} s`;
  if (minutes < 60) return `${minutes} min`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

/** With the day, if that could be taken for another. */
export function clock(instant) {
  const date = new Date(instant);
  const time = date.toLocaleTimeString([], {hourCycle: 'h23'});
  return Math.abs(Date.now() - date) < HALF_A_DAY_MS ? time : `${date.toLocaleDateString([], {day: 'numeric', month: 'short'})} ${time}`;
}

export const latest = instants => instants.filter(Boolean).sort().at(-1);

/** An override that others need is kept beyond its end. */
export const ends = (until, now) => (Date.parse(until) < Date.parse(now) ? `was due to end at ${clock(until)}` : `ends in ${span(now, until)}, at ${clock(until)}`);

export function millis(value) {
  const rounded = number => count(Number(number.toPrecision(number < 10 ? 2 : 3)));
  return value < 1000 ? `${rounded(value)} ms` : `${rounded(value / 1000)} s`;
}

export function names(all) {
  const shown = all.length > 3 ? [...all.slice(0, 2), `${all.length - 2} more`] : all;
  return new Intl.ListFormat('en').format(shown);
}
