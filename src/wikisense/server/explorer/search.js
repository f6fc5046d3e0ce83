// The Search view: the wiki's articles or passages.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { nothingFound } from "./loading.js";
import { counted, highlight, titleLink } from "./parts.js";
import { markedPhrases } from "./spans.js";

export async function search({ query, find }, signal) {
  const [feature, item] = find === "passages" ? ["passages", passage] : ["search", hit];
  const found = await call(feature, { query }, signal);
  if (!found.length) return nothingFound("Nothing matches. Try other words.");
  announce(`${counted(found.length, "result")}.`);
  return h("ol.hits", null, found.map(item));
}

function hit({ id, snippet, terms }) {
  const text = markedPhrases(snippet, terms, highlight);
  return h(
    "li",
    null,
    h("h2.title", { dir: "auto" }, titleLink(id)),
    h("p.prose", { dir: "auto" }, text),
  );
}

function passage({ title, section, text }) {
  const heading = h(
    "h2.title",
    null,
    titleLink(title),
    section && [" ", h("small", { dir: "auto" }, section)],
  );
  return h("li", null, heading, h("p.prose", { dir: "auto" }, text));
}
