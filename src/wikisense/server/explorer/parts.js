// The small pieces that several views show.

import { h } from "./dom.js";
import { memory } from "./memory.js";
import { href } from "./route.js";

export const CATEGORY = "Category:";
export const FIRST_FEW = 6;
const TYPE_NAMES = {
  PER: "Person",
  ORG: "Organisation",
  LOC: "Place",
  MISC: "Other name",
  DATE: "Date",
  TIME: "Time",
  MONEY: "Money",
  PERCENT: "Percentage",
};

export function percent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function typeName(type) {
  return TYPE_NAMES[type] ?? type ?? "Concept";
}

export function typeBadge(type) {
  return h("span.badge", { "data-type": type }, typeName(type));
}

/** A title that leads to the article view. */
export function titleLink(title, label = title) {
  return h("a", { href: href("article", { title }), dir: "auto" }, label);
}

export function categoryLink(name) {
  return titleLink(CATEGORY + name, name);
}

/** A link away from the page, or null unless `url` is a web address. */
export function outsideLink(url, label) {
  if (!/^https?:\/\//i.test(url ?? "")) return null;
  return h("a.outside", { href: url, target: "_blank", rel: "noopener noreferrer" }, label);
}

export function meter(share) {
  const filled = h("span");
  filled.style.width = `${100 * share}%`;
  return h("span.meter", { "aria-hidden": "true" }, filled);
}

/** Rows of `{label, value, figure, detail}`. A full bar is `whole`, by default the largest value. */
export function bars(rows, whole = Math.max(...rows.map((row) => row.value))) {
  const bar = ({ label, value, figure, detail }) =>
    h(
      "li",
      null,
      h("span.label", null, label),
      h("span.figure", null, figure),
      meter(whole ? value / whole : 0),
      detail && h("p.detail", { dir: "auto" }, detail),
    );
  return h("ol.bars", null, rows.map(bar));
}

/** Items side by side, with a dot between them. */
export function facts(...items) {
  const wrapped = items.filter(Boolean).map((item) => [h("span", null, item), " "]);
  return h("p.facts", null, wrapped);
}

export function columns(main, side) {
  return h("div.columns", null, h("div.stack", null, main), h("div.stack", null, side));
}

export function titled(title, ...content) {
  return h("section.panel", null, h("h3", null, title), content);
}

export function quotes(items) {
  return h(
    "ol.quotes",
    null,
    items.map((item) => h("li", null, item)),
  );
}

/** Short items that run on, each in a box. */
export function chips(items) {
  return h(
    "ul.chips",
    null,
    items.map((item) => h("li", { dir: "auto" }, item)),
  );
}

export function titleChips(titles) {
  return chips(titles.map((title) => titleLink(title)));
}

export function categoryChips(names) {
  return chips(names.map(categoryLink));
}

/** Content that is folded away. Back and Reload find it, by its `name`, as it was left. */
export function fold(summary, content, name = summary) {
  const [remembered, key] = [memory(), `fold ${name}`];
  const ontoggle = (event) => (remembered[key] = event.target.open);
  return h("details", { open: remembered[key], ontoggle }, h("summary", null, summary), content);
}

/** `list` of the first few items, with the rest folded away. */
export function firstFew(name, items, list) {
  const rest = items.slice(FIRST_FEW);
  const folded = rest.length > 0 && fold(`${rest.length} more`, list(rest), name);
  return [list(items.slice(0, FIRST_FEW)), folded];
}

export function highlight(content) {
  return h("mark", null, content);
}

/** A labelled menu of `{value: label}`. */
export function menu(label, choices, chosen, onChoice) {
  const options = Object.entries(choices).map(([value, name]) =>
    h("option", { value, selected: value === chosen }, name),
  );
  const onchange = (event) => onChoice(event.target.value);
  return h("label.setting", null, label, h("select", { onchange }, options));
}
