// Where the window stands once a view's results have arrived.

import { LOADED } from "./loading.js";

// Results that start lower than this share of the window are as good as out of sight.
const LOWEST_START = 0.6;
const USERS_MOVES = ["wheel", "touchmove", "pointerdown", "keydown"];
let arriving = null;

// The browser would restore the position before there is anything to scroll.
history.scrollRestoration = "manual";

/**
 * Goes to the `remembered` position; without one, to the passage sought, or else to the results.
 * Parts arrive one by one, so this repeats until all are there or the user takes over.
 */
export function arrive(results, remembered) {
  arriving?.abort();
  const own = (arriving = new AbortController());
  const move = () => {
    const sought = results.querySelector(".sought");
    const top = results.getBoundingClientRect().top + scrollY;
    if (remembered !== undefined) scrollTo(0, remembered);
    else if (sought) sought.scrollIntoView();
    else if (top > LOWEST_START * innerHeight) results.scrollIntoView();
    else scrollTo(0, 0);
    if (!document.querySelector("[aria-busy]")) own.abort();
  };
  document.addEventListener(LOADED, move, { signal: own.signal });
  for (const type of USERS_MOVES) addEventListener(type, () => own.abort(), { signal: own.signal });
  move();
}

/** Scrolls a box, and not the window, so that `element` is in it. */
export function showWithin(box, element) {
  const [outer, inner] = [box, element].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    box.scrollTop += inner.top - outer.top - outer.height / 3;
}
