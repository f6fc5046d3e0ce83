// The Search view: articles or passages of the wiki, or of a served index.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { loadInPlace, nothingFound } from "./loading.js";
import { memory } from "./memory.js";
import { filterNotice, filterOf, metadataOf } from "./metadata.js";
import { counted, highlight } from "./parts.js";
import { placeOf, sourceLink } from "./places.js";
import { markedPhrases } from "./spans.js";

const AT_ONCE = 10;
// The server's limit on `k`.
const MOST = 1000;

export async function search(params, signal) {
  const find = params.find === "passages" ? passages : hits;
  const [remembered, seen] = [memory(), new Set()];

  /** The hits that bring those shown up to `count`, and a button for the next ones. */
  async function upTo(count, own) {
    const found = await find(params, Math.min(count + 1, MOST), own);
    // A longer list may be in another order, so the new hits are not simply its last.
    const fresh = found.filter(({ key }) => !seen.has(key)).slice(0, count - seen.size);
    if (!seen.size && !fresh.length) return nothingFound("Nothing matches. Try other words.");
    const items = fresh.map(({ item }) => item);
    const list = h("ol.hits", { start: seen.size + 1 }, items);
    for (const { key } of fresh) seen.add(key);
    remembered.hits = count;
    announce(`${counted(seen.size, "result")}.`);
    const onclick = () => loadInPlace(more, (next) => upTo(count + AT_ONCE, next), signal);
    const more = h("div.next", null, h("button", { type: "button", onclick }, "More results"));
    return [list, found.length > count && more];
  }

  return [filterNotice("search", params), await upTo(remembered.hits ?? AT_ONCE, signal)];
}

function request(params, k) {
  return { query: params.query, k, index: params.index || null, where: filterOf(params) };
}

async function hits(params, k, signal) {
  const [found, asked] = await Promise.all([
    call("search", request(params, k), signal),
    params.index ? wordsAskedFor(params, k, signal) : [],
  ]);
  return found.map((hit) => {
    const heading = sourceLink(params.index, hit);
    const terms = asked.length ? [...asked, ...hit.aliases] : hit.terms;
    return { key: hit.id, item: item(heading, hit.snippet, terms, hit.metadata, params) };
  });
}

/** The forms of the query's own words that occur. An index's default method adds other words. */
async function wordsAskedFor(params, k, signal) {
  const method = params.index ? "bm25" : null;
  const matches = await call("search", { ...request(params, k), method }, signal);
  return [...new Set(matches.flatMap((hit) => hit.terms))];
}

async function passages(params, k, signal) {
  const [found, terms] = await Promise.all([
    call("passages", request(params, k), signal),
    wordsAskedFor(params, k, signal),
  ]);
  return found.map((passage) => {
    const { id, start, section, text, metadata } = passage;
    const heading = [
      sourceLink(params.index, passage, placeOf(passage)),
      section && [" ", h("small", { dir: "auto" }, section)],
    ];
    return { key: `${id} ${start}`, item: item(heading, text, terms, metadata, params) };
  });
}

function item(heading, text, terms, metadata, params) {
  return h(
    "li",
    null,
    h("h2.title", null, heading),
    h("p.prose", { dir: "auto" }, markedPhrases(text, terms, highlight)),
    metadataOf(metadata, params),
  );
}
