// A part of the page that waits for the server: its loading, error and "cannot" states.

import { Refusal, Unsupported } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { titled } from "./parts.js";

/** The document gets this event whenever a part has been filled. */
export const LOADED = "wikisense-loaded";
// A long text may take minutes, so after this the page says so, but goes on waiting.
const PATIENCE_SECONDS = 10;
const latest = new WeakMap();

/**
 * Fills `element` with what `make(signal)` resolves to, and returns the element.
 * The signal ends when the element is loaded again, or when the `within` signal does.
 */
export function load(element, make, within) {
  const own = supersede(element);
  const signal = within ? AbortSignal.any([own, within]) : own;
  const retry = () => loadInPlace(element, make, within);
  const late = setTimeout(
    () => signal.aborted || fill(element, slow(retry)),
    1000 * PATIENCE_SECONDS,
  );
  element.setAttribute("aria-busy", "true");
  fill(element, h("p.loading", null, "Loading…"));
  make(signal)
    .catch((error) => signal.aborted || failure(error, retry))
    .then((content) => {
      clearTimeout(late);
      if (signal.aborted) return;
      element.removeAttribute("aria-busy");
      fill(element, content);
      document.dispatchEvent(new Event(LOADED));
    });
  return element;
}

/** `load` for a button inside `element`, which takes over the focus as the button goes. */
export function loadInPlace(element, make, within) {
  load(element, make, within).tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** Shows `content` now, in place of anything that was on its way. */
export function settle(element, content) {
  supersede(element);
  element.removeAttribute("aria-busy");
  fill(element, content);
}

/** A titled part that loads by itself, so that a slow or failed one holds up no other. */
export function panel(title, make, within) {
  return titled(title, load(h("div"), make, within));
}

export function nothing(message) {
  return h("p.empty", null, message);
}

/** The same as `nothing`, for a view's main result. */
export function nothingFound(message) {
  announce(message);
  return nothing(message);
}

function supersede(element) {
  latest.get(element)?.abort();
  latest.set(element, new AbortController());
  return latest.get(element).signal;
}

function slow(retry) {
  const message = `No answer after ${PATIENCE_SECONDS} seconds. The server is busy, or has stopped.`;
  announce(message);
  return h("div.notice.slow", null, h("p", null, message), retryButton(retry));
}

function retryButton(onclick) {
  return h("button", { type: "button", onclick }, "Try again");
}

function failure(error, retry) {
  if (error instanceof Unsupported) {
    const heading = h("strong", null, "This wiki cannot do that.");
    return h("p.notice", { role: "status" }, heading, " ", error.message);
  }
  const button = !(error instanceof Refusal) && retryButton(retry);
  return h("div.notice.error", { role: "alert" }, h("p", null, error.message), button);
}
