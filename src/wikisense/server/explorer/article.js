// The Article view: finds the page that was meant, and lays out its text and panels.

import { call, can } from "./api.js";
import * as panels from "./article-panels.js";
import { ArticleText } from "./article-text.js";
import { category } from "./category.js";
import { announce, h } from "./dom.js";
import { nothing, nothingFound, panel } from "./loading.js";
import {
  CATEGORY,
  categoryChips,
  chips,
  columns,
  facts,
  firstFew,
  outsideLink,
  titleLink,
  titled,
  typeBadge,
} from "./parts.js";
import { suggestions } from "./suggestions.js";

const ADDRESS_OR_ID = /^(https?:\/\/|www\.|[\w.-]+\/wiki\/|Q\d+$)/i;
// A name whose own page has no text leads to an article that it means this often.
const USUAL_SENSE = 0.5;

export async function article(params, signal) {
  const title = params.title.trim();
  if (title.toLowerCase().startsWith(CATEGORY.toLowerCase())) return category(title, signal);
  const exact = await call("page", { title }, signal);
  if (hasText(exact)) return layout(exact, [], params, signal);
  const near = can("lookup") ? await call("lookup", { name_or_qid: title }, signal) : [];
  const [best] = near;
  const isMeant = exact ? hasText(best) && best.score >= USUAL_SENSE : names(title, near);
  const page = isMeant ? best : exact;
  if (!page) return didYouMean(near);
  const others = near.filter((other) => ![page.title, exact?.title].includes(other.title));
  const remark = ["Showing the page that ", h("q", { dir: "auto" }, title), " usually means."];
  return [exact && isMeant && h("p.notice", null, remark), layout(page, others, params, signal)];
}

function hasText(page) {
  return Boolean(page) && page.id !== null;
}

/** Whether `typed` is the first page's address or id, or its name in another letter case. */
function names(typed, pages) {
  if (!pages.length) return false;
  if (ADDRESS_OR_ID.test(typed)) return pages.length === 1;
  const plain = (name) => name.replaceAll("_", " ").toLowerCase();
  return [pages[0].title, ...pages[0].aliases].map(plain).includes(plain(typed));
}

function didYouMean(pages) {
  if (!pages.length) return nothingFound("No article has that title, or one like it.");
  return [nothingFound("No article has that title. Did you mean one of these?"), listed(pages)];
}

function listed(pages) {
  const item = (page) =>
    h(
      "li",
      null,
      h("p.title", null, titleLink(page.title)),
      hasText(page) && h("p.prose", { dir: "auto" }, page.summary),
    );
  return h("ol.hits", null, pages.map(item));
}

function layout(page, others, params, signal) {
  announce(`Showing ${page.title}.`);
  const { title, categories, aliases } = page;
  const name = title.replace(/ \([^()]*\)$/, "");
  const about = (heading, make) => panel(heading, (own) => make(title, own), signal);
  const main = hasText(page)
    ? withText(page, params, about, signal)
    : withoutText(page, others, about);
  return columns(main, [
    Object.keys(page.infobox).length > 0 && about("Facts", panels.infobox),
    categories.length > 0 &&
      titled("Categories", firstFew("categories", categories, categoryChips)),
    panel(["Senses of ", h("q", { dir: "auto" }, name)], (own) => panels.senses(name, own), signal),
    about("Related articles", panels.related),
    about("What links here", panels.backlinks),
    aliases.length > 0 && titled("Also called", firstFew("aliases", aliases, chips)),
  ]);
}

function withText(page, params, about, signal) {
  const [body, isTopic] = [new ArticleText(page, params), !page.is_disambiguation];
  return [
    card(page, body.element),
    isTopic && page.text !== "" && suggestions(page.title, body, params.precision, signal),
    isTopic && about("Missing facts", panels.missingFacts),
  ];
}

function withoutText(page, others, about) {
  return [
    card(
      page,
      nothing("Other articles link to this page, but this knowledge base lacks its text."),
    ),
    others.length > 0 && titled("The name may also mean", listed(others)),
    about("What other articles say", panels.passagesAbout),
  ];
}

function card(page, content) {
  // Without a text, a page's type is only a guess from its name.
  const type = hasText(page) && page.type;
  const kind = page.is_disambiguation ? "Disambiguation page" : type && typeBadge(type);
  const heading = h(
    "header",
    null,
    h("h2.title", { dir: "auto" }, page.title),
    facts(kind, page.qid, outsideLink(page.url, "Source")),
  );
  return h("article.card", null, heading, content);
}
