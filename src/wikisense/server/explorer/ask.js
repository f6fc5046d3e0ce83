// The Ask view: answers, each with the sentence that it comes from.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { nothingFound } from "./loading.js";
import { facts, highlight, percent, titleLink } from "./parts.js";
import { markedPhrases } from "./spans.js";

const HEADINGS = { definition: "Definition", evidence: "The nearest that the wiki comes" };
const SOURCES = { infobox: "From the infobox of ", category: "From the categories of " };

export async function ask({ question }, signal) {
  const [best, ...others] = await call("ask", { question }, signal);
  if (!best) return nothingFound("The wiki does not seem to say. Try the question in other words.");
  announce(`Best answer: ${best.text}`);
  const eyebrow = HEADINGS[best.kind] ?? "Best answer";
  const list = h(
    "ol.quotes",
    null,
    others.map((other) => h("li", null, answer(other, "h4.title"))),
  );
  return h(
    "div.stack.answers",
    null,
    h("section.card", null, h("p.eyebrow", null, eyebrow), answer(best, "h2.title")),
    others.length > 0 && h("section.panel", null, h("h3", null, "Other answers"), list),
  );
}

function answer({ text, title, evidence, confidence, kind, source }, heading) {
  const isSentence = kind in HEADINGS;
  const quoted = isSentence ? evidence : markedPhrases(evidence, [text], highlight);
  return [
    !isSentence && h(heading, { dir: "auto" }, text),
    h("blockquote.prose", { dir: "auto" }, quoted),
    facts([SOURCES[source] ?? "From ", titleLink(title)], `${percent(confidence)} confidence`),
  ];
}
