// The Compare view: a score, the concepts and words behind it, and the paths between two pages.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { nothing, panel } from "./loading.js";
import {
  CATEGORY,
  bars,
  categoryLink,
  columns,
  meter,
  percent,
  titleLink,
  titled,
} from "./parts.js";

const MEASURES = {
  esa: "Concepts (ESA)",
  vectors: "Vectors",
  topics: "Topics",
  links: "Shared links",
};
const FOR_NAMES_ONLY = ["links", "path", "gloss"];

export async function compare({ a, b, method }, signal) {
  method ||= null;
  const found = await call("explain", { a, b, method }, signal);
  // A score of 0 may mean "unrelated", or that the measure had nothing to go by.
  const known = found.score ? [] : await call("knows", { texts: [a, b], method }, signal);
  if (known.includes(false)) return noScore(found, method);
  announce(`Relatedness ${found.score.toFixed(2)}.`);
  const isByPages = FOR_NAMES_ONLY.includes(method) || found.kind === "entity";
  const byLinks = found.paths.filter((path) => path.length > 1 && !path.some(isCategory));
  const card = h(
    "section.card",
    null,
    score(found, isByPages),
    shares("Shared concepts", found.concepts, ({ title }) => titleLink(title)),
    shares("Matched words", found.words, wordPair),
  );
  return columns(card, [
    found.kind !== "text" && panel("Category path", (own) => categoryPath(a, b, own), signal),
    byLinks.length > 0 && linkPaths(byLinks),
    found.parts.length > 1 && titled("In the blend", parts(found.parts)),
  ]);
}

function noScore({ note, unknown }, method) {
  announce(`No score. ${note}`);
  const advice = "This measure compares names of pages. Blend compares any two texts.";
  return h(
    "section.card.score",
    null,
    h("h2.title", null, "No score"),
    h("p", null, note),
    FOR_NAMES_ONLY.includes(method) ? h("p.detail", null, advice) : unknownWords(unknown),
  );
}

function score({ score, note, unknown, senses }, isByPages) {
  const [first, second] = senses.map((title) => titleLink(title));
  return h(
    "div.score",
    null,
    h("h2", null, h("strong", null, score.toFixed(2)), " related, from 0 to 1"),
    meter(score),
    isByPages && second && h("p.detail", null, "Read as ", first, " and ", second, "."),
    note && h("p.detail", null, note),
    unknownWords(unknown),
  );
}

function unknownWords(words) {
  const listed = h("bdi", null, words.join(", "));
  return words.length > 0 && h("p.detail", null, "Not in this wiki: ", listed);
}

function shares(heading, items, labelOf) {
  const row = (item) => ({ label: labelOf(item), value: item.share, figure: percent(item.share) });
  return (
    items.length > 0 && h("section.panel.wide", null, h("h3", null, heading), bars(items.map(row)))
  );
}

function wordPair({ first, second }) {
  return [h("bdi", null, first), first !== second && [" · ", h("bdi", null, second)]];
}

function parts(measures) {
  const row = ({ measure, share }) => ({
    label: MEASURES[measure] ?? measure[0].toUpperCase() + measure.slice(1),
    value: share,
    figure: percent(share),
  });
  return bars(measures.map(row), 1);
}

async function categoryPath(a, b, signal) {
  const { paths, note } = await call("explain", { a, b, method: "path" }, signal);
  if (!paths.length) return nothing(note ?? "No categories join the two.");
  const step = (title) =>
    isCategory(title)
      ? h("li.category", null, categoryLink(title.slice(CATEGORY.length)))
      : h("li", null, titleLink(title));
  return h("ol.path", null, paths[0].map(step));
}

function linkPaths(paths) {
  const step = (title, at) => [at > 0 && h("span", null, " — "), titleLink(title)];
  return titled(
    "Link paths",
    paths.map((path) => h("p.chain", null, path.map(step))),
    h("p.detail", null, "Each dash is a link, in one direction or the other."),
  );
}

function isCategory(title) {
  return title.startsWith(CATEGORY);
}
