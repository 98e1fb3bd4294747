import { byId, element, money, setText } from './dom.js';

const MARKS = { live: '', stale: 'Stale: last good copy', substitute: 'Substitute: best sellers', missing: 'Missing' };

function showPart(id, state, content) {
  const part = byId(id);
  part.dataset.state = state;
  part.querySelector('.mark').textContent = MARKS[state];
  if (!content) return;
  const old = part.querySelector('.content');
  const fresh = old.cloneNode();
  fresh.append(...content);
  // Drawing the same content again would take the keyboard focus away.
  if (!fresh.isEqualNode(old)) old.replaceWith(fresh);
}

const review = ({ stars, text }) => element('li', {},
  element('span', { className: 'stars', role: 'img', ariaLabel: `${stars} of 5 stars` }, '★'.repeat(stars).padEnd(5, '☆')), text);

/** X-Degraded names the parts that are not live. One that has content all the same is stale, or a substitute. */
export function drawProduct({ catalog, prices, recommendations, reviews, personalization: offer }, degraded) {
  const stateOf = (name, otherwise) => (degraded.includes(name) ? otherwise : 'live');
  showPart('catalog', stateOf('catalog', 'stale'));
  setText('name', catalog.name);
  setText('description', catalog.description);
  setText('price', money(prices));
  byId('picture').style.color = catalog.colour;

  showPart('personalization', stateOf('personalization', 'missing'),
    offer ? [element('strong', {}, `${offer.greeting}. `), offer.text] : ['Your personal offer would be here.']);
  showPart('reviews', stateOf('reviews', reviews.length ? 'stale' : 'missing'),
    reviews.length ? reviews.map(review) : [element('li', {}, 'Reviews cannot be shown just now.')]);
  showPart('recommendations', stateOf('recommendations', 'substitute'),
    recommendations.map(({ sku, name }) => element('li', {}, element('a', { href: `#${sku}` }, name))));
}
