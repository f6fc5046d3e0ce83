// The panels around an article. Each function resolves to one panel's content.

import { call } from "./api.js";
import { h } from "./dom.js";
import { nothing } from "./loading.js";
import {
  FIRST_FEW,
  bars,
  counted,
  facts,
  firstFew,
  quotes,
  titleChips,
  titleLink,
} from "./parts.js";
import { placeOf, sourceLink } from "./places.js";

const MOST_QUOTES = 5;
const MOST_BACKLINKS = 100;

export async function infobox(title, signal) {
  const fields = new Map();
  for (const fact of await call("facts", { title }, signal)) {
    // An item that links to two pages comes twice.
    const items = fields.get(fact.field) ?? fields.set(fact.field, new Map()).get(fact.field);
    if (!items.has(fact.value)) items.set(fact.value, fact.title);
  }
  if (!fields.size) return nothing("Its infobox states no facts.");
  const item = ([value, page]) => h("dd", { dir: "auto" }, page ? titleLink(page, value) : value);
  const row = ([field, items]) =>
    h("div", null, h("dt", { dir: "auto" }, field.replaceAll("_", " ")), [...items].map(item));
  return firstFew("facts", [...fields], (some) => h("dl.infobox", null, some.map(row)));
}

export async function missingFacts(title, signal) {
  const snippets = await call("snippets", { title, k: MOST_QUOTES }, signal);
  return quoted(snippets, "No other article adds anything to this one.");
}

export async function passagesAbout(title, signal) {
  const passages = await call("passages", { query: title, k: MOST_QUOTES }, signal);
  return quoted(passages, "No article speaks of it.");
}

function quoted(passages, ifNone) {
  const item = (passage) => [
    h("p.prose", { dir: "auto" }, passage.text),
    facts(["From ", sourceLink(null, passage, placeOf({ ...passage, start: null }))]),
  ];
  return passages.length ? quotes(passages.map(item)) : nothing(ifNone);
}

export async function senses(word, signal) {
  const found = await call("senses", { word }, signal);
  if (!found.length) return nothing("No link in this wiki has this name as its text.");
  const rows = found.map(({ title, count, examples }) => ({
    label: titleLink(title),
    value: count,
    figure: counted(count, "link"),
    detail: examples[0],
  }));
  return firstFew("senses", rows, (some) => bars(some, found[0].count));
}

export async function related(title, signal) {
  const pages = await call("related", { text: title, k: FIRST_FEW + 1 }, signal);
  const others = pages.filter((page) => page.title !== title).slice(0, FIRST_FEW);
  if (!others.length) return nothing("No article is near this one.");
  const row = (page) => ({
    label: titleLink(page.title),
    value: page.score,
    figure: page.score.toFixed(2),
  });
  return bars(others.map(row), 1);
}

export async function backlinks(title, signal) {
  const titles = await call("backlinks", { title, k: MOST_BACKLINKS }, signal);
  if (!titles.length) return nothing("No article links here.");
  const remark = `These are the first ${MOST_BACKLINKS}.`;
  return [
    firstFew("backlinks", titles, titleChips),
    titles.length === MOST_BACKLINKS && h("p.detail", null, remark),
  ];
}
