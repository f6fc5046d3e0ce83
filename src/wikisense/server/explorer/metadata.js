// A document's other fields, and the filter that is made of them.

import { Refusal } from "./api.js";
import { h } from "./dom.js";
import { chips } from "./parts.js";
import { href } from "./route.js";

const LONGEST_VALUE = 60;
const MOST_VALUES = 12;

/** With a search's `params`, each value is a link that keeps only the hits that have it. */
export function metadataOf(metadata, params) {
  const pairs = Object.entries(metadata ?? {})
    .flatMap(([field, values]) => [values].flat().map((value) => [field, value]))
    .filter(([, value]) => value !== null && value !== "");
  const chip = ([field, value]) => {
    if (!params || typeof value === "object") return label(field, value);
    const where = JSON.stringify({ ...filterOf(params), [field]: value });
    return h("a", { href: href("search", { ...params, where }) }, label(field, value));
  };
  return pairs.length > 0 && chips(pairs.slice(0, params && MOST_VALUES).map(chip));
}

/** The `where` of a request. Only an index has one. */
export function filterOf({ index, where }) {
  try {
    return index && where ? JSON.parse(where) : null;
  } catch {
    throw new Refusal('The filter in the address must be JSON, such as {"year": 2024}.');
  }
}

export function filterNotice(view, params) {
  const labels = Object.entries(filterOf(params) ?? {}).map((pair) => label(...pair));
  const undo = h("a", { href: href(view, { ...params, where: "" }) }, "Remove the filter");
  const text = ["Only documents with ", h("bdi", null, labels.join(", ")), ". "];
  return labels.length > 0 && h("p.notice", null, text, undo);
}

function label(field, value) {
  const points = Array.from(typeof value === "string" ? value : JSON.stringify(value));
  return `${field}: ${points.slice(0, LONGEST_VALUE).join("")}${points.length > LONGEST_VALUE ? "…" : ""}`;
}
