// Links to a place in an article or an indexed document, and finding that place again.
// A place is named by its first words, so a bookmark outlives a rebuild.

import { h } from "./dom.js";
import { href } from "./route.js";

const QUOTED = 80;

/** A link to the article or, with an `index`, the document that a hit or an answer is from. */
export function sourceLink(index, { id, title }, place = {}) {
  const address = index
    ? href("document", { index, id: String(id), ...place })
    : href("article", { title, ...place });
  return h("a", { href: address, dir: "auto" }, title || String(id));
}

/** The parameters that name a passage. `start` is known only in a document. */
export function placeOf({ text, section, start }) {
  const points = Array.from(text);
  const quote = points.slice(0, QUOTED).join("");
  return { quote, length: String(points.length), section, start: start && String(start) };
}

/** The `{start, end}` in `text` that `placeOf` named, or null. */
export function spanOf(text, { quote, length, start }) {
  const found = quote ? text.find(quote, Number(start) || 0) : -1;
  if (found < 0) return null;
  const end = found + (Number(length) || Array.from(quote).length);
  return { start: found, end: Math.min(end, text.length) };
}

export function soughtMark(content) {
  return h("mark.sought", null, content);
}
