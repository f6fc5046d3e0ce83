// The Ask view: answers, each with the sentence that it comes from.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { nothingFound } from "./loading.js";
import { facts, highlight, percent, titleLink } from "./parts.js";
import { markedPhrases } from "./spans.js";

export async function ask({ question }, signal) {
  const [best, ...others] = await call("ask", { question }, signal);
  if (!best) return nothingFound("The wiki does not seem to say. Try the question in other words.");
  announce(`Best answer: ${best.text}`);
  const list = h(
    "ol.quotes",
    null,
    others.map((other) => h("li", null, answer(other, "h4.title"))),
  );
  return h(
    "div.stack.answers",
    null,
    h("section.card", null, h("p.eyebrow", null, "Best answer"), answer(best, "h2.title")),
    others.length > 0 && h("section.panel", null, h("h3", null, "Other answers"), list),
  );
}

function answer({ text, title, evidence, confidence }, heading) {
  return [
    h(heading, { dir: "auto" }, text),
    h("blockquote.prose", { dir: "auto" }, markedPhrases(evidence, [text], highlight)),
    facts(["From ", titleLink(title)], `${percent(confidence)} confidence`),
  ];
}
