// The Article view: a page, with its senses, suggested links, missing facts and neighbours.

import { call, can } from "./api.js";
import { articleText } from "./article-text.js";
import { announce, h } from "./dom.js";
import { load, nothing, nothingFound, panel } from "./loading.js";
import {
  bars,
  columns,
  counted,
  facts,
  highlight,
  menu,
  outsideLink,
  percent,
  titleLink,
  typeBadge,
} from "./parts.js";
import { note } from "./route.js";
import { Text } from "./spans.js";

const PRECISIONS = { 0.98: "98%", 0.95: "95%", 0.9: "90%", 0.8: "80%" };
const USUAL_PRECISION = "0.98";
const CONTEXT = 60;
const FIRST_FEW = 6;

export async function article({ title, precision }, signal) {
  const page = await call("page", { title }, signal);
  if (!page) return notFound(title, signal);
  announce(`Showing ${page.title}.`);
  const text = new Text(page.text);
  const isTopic = !page.is_disambiguation;
  const name = page.title.replace(/ \([^()]*\)$/, "");
  return columns(
    [
      h("article.card", null, heading(page), articleText(page, text)),
      isTopic && text.length > 0 && suggestions(page.title, text, precision, signal),
      isTopic && panel("Missing facts", (own) => missingFacts(page.title, own), signal),
    ],
    [
      panel(["Senses of ", h("q", { dir: "auto" }, name)], (own) => senses(name, own), signal),
      panel("Related articles", (own) => related(page.title, own), signal),
      names("Categories", page.categories),
      names("Also called", page.aliases),
    ],
  );
}

async function notFound(title, signal) {
  const pages = await call("lookup", { name_or_qid: title }, signal);
  if (!pages.length) return nothingFound("No article has that title, or one like it.");
  const item = (page) =>
    h(
      "li",
      null,
      h("h2.title", null, titleLink(page.title)),
      h("p.prose", { dir: "auto" }, page.summary),
    );
  return [
    nothingFound("No article has that title. Did you mean one of these?"),
    h("ol.hits", null, pages.map(item)),
  ];
}

function heading(page) {
  return h(
    "header",
    null,
    h("h2.title", { dir: "auto" }, page.title),
    facts(
      page.is_disambiguation ? "Disambiguation page" : page.type && typeBadge(page.type),
      page.qid,
      outsideLink(page.url, "Source"),
    ),
  );
}

function suggestions(title, text, asked, signal) {
  const list = h("div");
  const show = (precision) => load(list, (own) => newLinks(title, text, precision, own), signal);
  const first = Object.hasOwn(PRECISIONS, asked) ? asked : USUAL_PRECISION;
  const setting = menu("Precision", PRECISIONS, first, (precision) => {
    note({ precision });
    show(precision);
  });
  return h(
    "section.panel",
    null,
    h("header", null, h("h3", null, "Suggested links"), can("enrich") && setting),
    show(first),
  );
}

async function newLinks(title, text, precision, signal) {
  const mentions = await call("enrich", { title, precision: Number(precision) }, signal);
  if (!mentions.length)
    return nothing(`No new link is sure enough for ${percent(precision)} precision.`);
  const item = (mention) =>
    h(
      "li",
      null,
      h("p.prose", { dir: "auto" }, inContext(text, mention)),
      facts(["Link to ", titleLink(mention.title)], `${percent(mention.confidence)} confidence`),
    );
  return firstFew(mentions.map(item), (items) => h("ul.quotes", null, items));
}

/** A mention with a few words of its own line on each side. */
function inContext(text, { start, end }) {
  const before = text
    .slice(start - CONTEXT, start)
    .split("\n")
    .at(-1);
  const after = text.slice(end, end + CONTEXT).split("\n")[0];
  const isCut = (side) => Array.from(side).length === CONTEXT;
  return [
    isCut(before) ? `…${before.replace(/^\S*\s/, "")}` : before,
    highlight(text.slice(start, end)),
    isCut(after) ? `${after.replace(/\s\S*$/, "")}…` : after,
  ];
}

async function missingFacts(title, signal) {
  const snippets = await call("snippets", { title, k: 5 }, signal);
  if (!snippets.length) return nothing("No other article adds anything to this one.");
  const item = (snippet) =>
    h(
      "li",
      null,
      h("p.prose", { dir: "auto" }, snippet.text),
      facts(["From ", titleLink(snippet.title)]),
    );
  return h("ul.quotes", null, snippets.map(item));
}

async function senses(word, signal) {
  const found = await call("senses", { word }, signal);
  if (!found.length) return nothing("No link in this wiki has this name as its text.");
  const rows = found.map(({ title, count, examples }) => ({
    label: titleLink(title),
    value: count,
    figure: counted(count, "link"),
    detail: examples[0],
  }));
  return firstFew(rows, (some) => bars(some, found[0].count));
}

async function related(title, signal) {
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

function names(title, values) {
  if (!values.length) return null;
  const list = (some) =>
    h(
      "ul.names",
      null,
      some.map((value) => h("li", { dir: "auto" }, value)),
    );
  return h("section.panel", null, h("h3", null, title), firstFew(values, list));
}

/** `list` of the first few items, with the rest folded away. */
function firstFew(items, list) {
  const rest = items.slice(FIRST_FEW);
  const folded =
    rest.length > 0 &&
    h("details.more", null, h("summary", null, `${rest.length} more`), list(rest));
  return [list(items.slice(0, FIRST_FEW)), folded];
}
