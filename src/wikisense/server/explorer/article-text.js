// An article's text with its own links: the lead, then the sections, folded if there is much.

import { h } from "./dom.js";
import { nothing } from "./loading.js";
import { href } from "./route.js";

const MOST_UNFOLDED = 1500;

export function articleText(page, text) {
  if (page.id === null)
    return nothing("Other articles link to this page, but this knowledge base lacks its text.");
  const { sections } = page;
  const outermost = sections.filter(
    (section) =>
      !sections.some((other) => other.start < section.start && section.start < other.end),
  );
  const lines = linesOf(page, text);
  const between = (start, end) =>
    lines.filter((line) => line.start >= start && line.start < end).map((line) => line.element);
  const folded = (section) => {
    const content = between(section.start + 1, section.end);
    const summary = h("summary", { dir: "auto" }, section.title);
    return (
      content.length > 0 && h("details", { open: text.length <= MOST_UNFOLDED }, summary, content)
    );
  };
  const lead = between(0, outermost[0]?.start ?? text.length);
  return h("div.article", null, lead, outermost.map(folded), infobox(page.infobox));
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
    if (line)
      lines.push({
        start,
        element: h(tag, { dir: "auto" }, text.marked(page.links, anchor, start, end)),
      });
    start = end + 1;
  }
  return lines;
}

function infobox(fields) {
  const rows = Object.entries(fields).filter(([, value]) => value);
  const row = ([name, value]) => [h("dt", { dir: "auto" }, name), h("dd", { dir: "auto" }, value)];
  return (
    rows.length > 0 &&
    h("details", null, h("summary", null, "Infobox"), h("dl", null, rows.map(row)))
  );
}
