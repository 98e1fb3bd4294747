// Keeps a click from doing what was not meant.

let pointer;

export function wirePointer() {
  document.addEventListener('pointermove', event => {
    pointer = event.pointerType === 'touch' ? null : [event.clientX, event.clientY];
  });
  document.documentElement.addEventListener('pointerleave', () => {
    pointer = null;
  });
  // The second click of a double click may land on a button that the first has brought there.
  document.addEventListener('click', event => {
    const button = event.target.closest('button');
    if (button && (event.detail > 1 || button.ariaDisabled === 'true')) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, {capture: true});
}

export const pointedControl = () => pointer && document.elementFromPoint(...pointer)?.closest('button, select, input, a');

/** Makes a function that passes on a list, or that sorts it as it was before for as long as it is `inUse`. */
export function steadyOrder(nameOf) {
  let places = new Map();
  return (items, inUse) => {
    if (!inUse) places = new Map(items.map((item, place) => [nameOf(item), place]));
    const placeOf = item => places.get(nameOf(item)) ?? places.size;
    return [...items].sort((one, other) => placeOf(one) - placeOf(other));
  };
}

/** Draws, and keeps a control of `content` under the pointer: by scrolling, and by a margin where that is not enough. */
export function steadily(content, scroller, draw) {
  const control = pointedControl();
  const top = control?.getBoundingClientRect().top;
  draw();
  content.style.margin = '';
  if (!content.contains(control ?? null)) return;
  const drift = () => control.getBoundingClientRect().top - top;
  scroller.scrollBy(0, drift());
  if (drift() <= -1) {
    content.style.marginTop = `${-drift()}px`;
  } else if (drift() >= 1) {
    content.style.marginBottom = `${drift() + scroller.clientHeight}px`;
    scroller.scrollBy(0, drift());
  }
}
