// An article's tables, each with the place in the text where it stood.

import { h } from "./dom.js";
import { titleLink } from "./parts.js";

const RAGGED = "Merged cells are not stored, so some cells here may stand under the wrong heading.";

export function tablesOf(page) {
  const targets = targetsOf(page.links);
  return page.tables
    .filter(({ rows }) => rows.some(hasText))
    .map((table) => ({ start: table.position, element: tableOf(table, targets) }));
}

function tableOf({ caption, rows }, targets) {
  const shown = rows.filter(hasText);
  const widths = new Set(shown.map((row) => row.length).filter((width) => width > 1));
  const line = (words, at) => [
    at > 0 && "\n",
    targets.get(words) ? titleLink(targets.get(words), words) : words,
  ];
  const cell = ({ text, is_header }, _, row) => {
    // A cell alone in its row heads the rows below.
    const colspan = row.length === 1 && Math.max(1, ...widths);
    return h(is_header ? "th" : "td", { dir: "auto", colspan }, text.split("\n").map(line));
  };
  const heading = Boolean(caption) && h("caption", { dir: "auto" }, caption);
  const body = h(
    "tbody",
    null,
    shown.map((row) => h("tr", null, row.map(cell))),
  );
  // A wide table scrolls, so the keyboard must reach it.
  const box = { role: "group", "aria-label": caption || "Table", tabindex: 0 };
  return h(
    "div.table",
    box,
    widths.size > 1 && h("p.detail", null, RAGGED),
    h("table", null, heading, body),
  );
}

function hasText(row) {
  return row.some(({ text }) => text);
}

/** Links in tables have no offsets. A cell is linked if its words lead to one page only. */
function targetsOf(links) {
  const targets = new Map();
  for (const { anchor, target } of links.filter(({ kind }) => kind === "table"))
    targets.set(anchor, targets.has(anchor) && targets.get(anchor) !== target ? null : target);
  return targets;
}
