// An article's text with its own links. Most of a long one is folded away.

import { h } from "./dom.js";
import { nothing } from "./loading.js";
import { href } from "./route.js";

const MOST_UNFOLDED = 1500;
const OPENING = 300;

export function articleText(page, text) {
  if (page.id === null) {
    return nothing("Other articles link to this page, but this knowledge base lacks its text.");
  }
  const lines = linesOf(page, text);
  const isLong = text.length > MOST_UNFOLDED && !page.is_disambiguation;
  const leadEnd = page.sections[0]?.start || text.length;
  const fold = isLong ? Math.min(OPENING, leadEnd) : text.length;
  const elements = (test) => lines.filter(test).map((line) => line.element);
  const rest = elements((line) => line.start >= fold);
  return h(
    "div.article",
    null,
    elements((line) => line.start < fold),
    rest.length > 0 && h("details", null, h("summary", null, "The rest of the article"), rest),
    infobox(page.infobox),
  );
}

function linesOf(page, text) {
  const headings = new Set(page.sections.map((section) => section.start));
  const anchor = ({ target }, content) =>
    h("a", { href: href("article", { title: target }) }, content);
  const lines = [];
  let start = 0;
  for (const line of page.text.split("\n")) {
    const end = start + Array.from(line).length;
    const tag = headings.has(start) ? "h3" : "p.prose";
    const content = text.marked(page.links, anchor, start, end);
    if (line) lines.push({ start, element: h(tag, { dir: "auto" }, content) });
    start = end + 1;
  }
  return lines;
}

function infobox(fields) {
  const rows = Object.entries(fields).filter(([, value]) => value);
  if (!rows.length) return null;
  const row = ([name, value]) => [h("dt", { dir: "auto" }, name), h("dd", { dir: "auto" }, value)];
  return h("details", null, h("summary", null, "Infobox"), h("dl", null, rows.map(row)));
}
