// The Compare view: a score, the concepts behind it, and the paths between two pages.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { nothing, panel } from "./loading.js";
import { CATEGORY, bars, columns, meter, percent, titleLink } from "./parts.js";

const MEASURES = {
  esa: "Concepts (ESA)",
  vectors: "Vectors",
  topics: "Topics",
  links: "Shared links",
};

export async function compare({ a, b, method }, signal) {
  const found = await call("explain", { a, b, method: method || null }, signal);
  announce(`Relatedness ${found.score.toFixed(2)}.`);
  const byLinks = found.paths.filter((path) => !path.some((step) => step.startsWith(CATEGORY)));
  return columns(
    h("section.card", null, score(found), found.concepts.length > 0 && shared(found.concepts)),
    [
      panel("Category path", (own) => categoryPath(a, b, own), signal),
      byLinks.length > 0 &&
        h("section.panel", null, h("h3", null, "Link paths"), byLinks.map(chain)),
      found.parts.length > 1 &&
        h("section.panel", null, h("h3", null, "In the blend"), parts(found.parts)),
    ],
  );
}

function score({ score, note, unknown }) {
  return h(
    "div.score",
    null,
    h("h2", null, h("strong", null, score.toFixed(2)), " relatedness, from 0 to 1"),
    meter(score),
    note && h("p.detail", null, note),
    unknown.length > 0 &&
      h("p.detail", null, "Not in this wiki: ", h("bdi", null, unknown.join(", "))),
  );
}

function shared(concepts) {
  const row = ({ title, share }) => ({
    label: titleLink(title),
    value: share,
    figure: percent(share),
  });
  return h("section.panel.wide", null, h("h3", null, "Shared concepts"), bars(concepts.map(row)));
}

function parts(measures) {
  const row = ({ measure, share }) => ({
    label: MEASURES[measure] ?? measure,
    value: share,
    figure: percent(share),
  });
  return bars(measures.map(row), 1);
}

async function categoryPath(a, b, signal) {
  const { paths, note } = await call("explain", { a, b, method: "path" }, signal);
  if (!paths.length) return nothing(note ?? "No categories join the two.");
  const step = (title) =>
    title.startsWith(CATEGORY)
      ? h("li.category", null, h("bdi", null, title.slice(CATEGORY.length)))
      : h("li", null, titleLink(title));
  return h("ol.path", null, paths[0].map(step));
}

function chain(path) {
  return h(
    "p.chain",
    null,
    path.map((title, at) => [at > 0 && h("span", null, " — "), titleLink(title)]),
  );
}
