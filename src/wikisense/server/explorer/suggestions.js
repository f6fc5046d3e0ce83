// The links that an article's editors left out: listed, and marked in its text.

import { call, can } from "./api.js";
import { h } from "./dom.js";
import { load, nothing } from "./loading.js";
import { facts, firstFew, highlight, menu, percent, quotes, titleLink } from "./parts.js";
import { note } from "./route.js";

const PRECISIONS = { 0.98: "98%", 0.95: "95%", 0.9: "90%", 0.8: "80%" };
const USUAL_PRECISION = "0.98";
const LAST_PRECISION = "wikisense-precision";
const CONTEXT = 60;

/** Without a precision in the address, the one that was last used still holds. */
export function suggestions(title, body, asked, signal) {
  const list = h("div");
  const show = (precision) => {
    sessionStorage.setItem(LAST_PRECISION, precision);
    note({ precision });
    body.suggest([]);
    return load(list, (own) => newLinks(title, body, precision, own), signal);
  };
  const choices = [asked, sessionStorage.getItem(LAST_PRECISION), USUAL_PRECISION];
  const first = choices.find((precision) => Object.hasOwn(PRECISIONS, precision));
  const setting = can("enrich") && menu("Precision", PRECISIONS, first, show);
  const heading = h("header", null, h("h3", null, "Suggested links"), setting);
  return h("section.panel", null, heading, show(first));
}

async function newLinks(title, body, precision, signal) {
  const mentions = await call("enrich", { title, precision: Number(precision) }, signal);
  if (!mentions.length)
    return nothing(`No new link is sure enough for ${percent(precision)} precision.`);
  body.suggest(mentions);
  const item = (mention) => [
    h("p.prose", { dir: "auto" }, inContext(body.text, mention)),
    facts(
      ["Link to ", titleLink(mention.title)],
      `${percent(mention.confidence)} confidence`,
      h(
        "button.plain",
        { type: "button", onclick: () => body.reveal(mention) },
        "Show in the text",
      ),
    ),
  ];
  return firstFew("suggestions", mentions.map(item), quotes);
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
