// An article's text with its own links and its tables. Most of a long one is folded away.

import { fill, h } from "./dom.js";
import { fold } from "./parts.js";
import { soughtMark, spanOf } from "./places.js";
import { href } from "./route.js";
import { Text } from "./spans.js";
import { tablesOf } from "./tables.js";

const MOST_UNFOLDED = 1500;
const OPENING = 300;

export class ArticleText {
  #links;
  #lines;
  #sought;
  #suggested = new Map();

  /** `place` has the parameters that name a passage to mark. */
  constructor(page, place) {
    this.text = new Text(page.text);
    this.#links = page.links;
    this.#sought = spanOf(this.text, place) ?? headingOf(page, place.section);
    this.#lines = linesOf(page);
    for (const line of this.#lines) this.#draw(line);
    // The sort is stable, so a table comes before the line that starts where it stood.
    const blocks = [...tablesOf(page), ...this.#lines].sort((a, b) => a.start - b.start);
    const size = blocks.reduce((sum, { element }) => sum + element.textContent.length, 0);
    const isLong = size > MOST_UNFOLDED && !page.is_disambiguation;
    const cut = isLong ? Math.min(OPENING, page.sections[0]?.start || this.text.length) : Infinity;
    const elements = (test) => blocks.filter(test).flatMap(withRemark(page, blocks));
    const rest = elements(({ start }) => start >= cut);
    const folded = rest.length > 0 && fold("The rest of the article", rest);
    if (folded && folded.querySelector(".sought")) folded.open = true;
    this.element = h(
      "div.article",
      null,
      elements(({ start }) => start < cut),
      folded,
    );
  }

  /** Marks these mentions as links to add, in place of any earlier ones. */
  suggest(mentions) {
    const changed = [...this.#suggested.keys(), ...mentions];
    this.#suggested = new Map(mentions.map((mention) => [mention, null]));
    for (const line of this.#lines)
      if (changed.some(({ start }) => line.start <= start && start < line.end)) this.#draw(line);
  }

  /** Unfolds the text at a suggested link, and goes there. */
  reveal(mention) {
    const link = this.#suggested.get(mention);
    link?.closest("details")?.setAttribute("open", "");
    link?.focus({ preventScroll: true });
    link?.scrollIntoView({ block: "center" });
  }

  #draw({ element, start, end }) {
    const sought = this.#sought && {
      start: Math.max(this.#sought.start, start),
      end: Math.min(this.#sought.end, end),
    };
    const mark = (span, content) => {
      if (span === sought) return soughtMark(content);
      const address = href("article", { title: span.target ?? span.title });
      if (!this.#suggested.has(span)) return h("a", { href: address }, content);
      const title = `Suggested link to ${span.title}`;
      this.#suggested.set(span, h("a.suggested", { href: address, title }, content));
      return this.#suggested.get(span);
    };
    const spans = [sought, ...this.#links, ...this.#suggested.keys()].filter(Boolean);
    fill(element, this.text.marked(spans, mark, start, end));
  }
}

function linesOf(page) {
  const levels = new Map(page.sections.map(({ start, level }) => [start, level]));
  const lines = [];
  let start = 0;
  for (const line of page.text.split("\n")) {
    const end = start + Array.from(line).length;
    const tag = levels.has(start) ? (levels.get(start) > 2 ? "h4" : "h3") : "p.prose";
    if (line) lines.push({ start, end, element: h(tag, { dir: "auto" }) });
    start = end + 1;
  }
  return lines;
}

/** For a passage that is not in the running text, its section's heading stands in. */
function headingOf(page, path) {
  let found = null;
  for (const name of path ? path.split(" > ") : [])
    found = page.sections.find(
      ({ title, start }) => title === name && start >= (found?.start ?? 0),
    );
  return found && { start: found.start, end: found.start + Array.from(found.title).length };
}

/** Gives a block's element, with a remark after a heading that has nothing under it. */
function withRemark(page, blocks) {
  const ends = new Map(page.sections.map(({ start, end }) => [start, end]));
  const next = new Map(blocks.map((block, at) => [block, blocks[at + 1]]));
  return (block) => {
    const after = next.get(block);
    const isLast = block.end !== undefined && ends.get(block.start) <= block.end;
    const isEmpty = isLast && (!after || after.end !== undefined);
    return [block.element, isEmpty && h("p.detail", null, "Nothing of this section is stored.")];
  };
}
