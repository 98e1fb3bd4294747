// Long names for narrow places. What tells a name from the others is kept, wherever in it that is.

// Each word keeps the separator before it.
const wordsOf = name => name.split(/(?=[-_.:/ ])|(?<=[a-z])(?=[A-Z])/);

/** For each name, a form of at most so many characters. */
export function shorten(names, most) {
  const all = names.map(wordsOf);
  return new Map(names.map((name, index) => [name, name.length <= most ? name : shortened(all[index], all, most)]));
}

function shortened(words, all, most) {
  const telling = new Set(all.map(other => words.findIndex((word, place) => word !== other[place])));
  const spare = [...words.keys()].filter(place => place > 0 && place < words.length - 1 && !telling.has(place));
  const kept = [...words];
  const text = () => kept.join('').replace(/(?:…[-_.:/ ]?)+/g, '…');
  for (const place of spare) {
    if (text().length > most) kept[place] = '…';
  }
  // The words that tell are too long themselves. The first gives way if its start is enough to know it by, then the middle.
  const over = text().length - most;
  const known = words.length > 1 && all.every(([first]) => first === words[0] || !first.startsWith(words[0].slice(0, 3)));
  if (over > 0 && known) kept[0] = `${kept[0].slice(0, Math.max(3, kept[0].length - over - 1))}…`;
  const rest = text();
  return rest.length <= most ? rest : `${rest.slice(0, 3)}…${rest.slice(4 - most)}`;
}
