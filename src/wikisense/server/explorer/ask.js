// The Ask view: answers, each with the evidence for it.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { nothingFound } from "./loading.js";
import { counted, facts, highlight, percent, titleLink } from "./parts.js";
import { markedPhrases } from "./spans.js";

const MOST_ITEMS = 50;
const MOST_OTHERS = 4;
// The kinds of answer that are whole sentences, and so their own evidence.
const SENTENCES = { definition: "Definition", evidence: "What the wiki says" };
const SOURCES = { infobox: "From the infobox of ", category: "From the categories of " };

export async function ask({ question }, signal) {
  const answers = await call("ask", { question, k: MOST_ITEMS }, signal);
  if (!answers.length) return nothingFound("The wiki does not seem to say. Try other words.");
  return h("div.stack.answers", null, answers[0].kind === "list" ? items(answers) : best(answers));
}

function items(answers) {
  const count = counted(answers.length, "answer");
  const heading = answers.length === MOST_ITEMS ? `The first ${count}` : count;
  announce(heading);
  return h("section.panel", null, h("h2", null, heading), list(answers));
}

function best([first, ...others]) {
  const label = SENTENCES[first.kind] ?? "Best answer";
  announce(`${label}: ${first.text}`);
  return [
    h("section.card", null, h("h2.eyebrow", null, label), answer(first)),
    others.length > 0 &&
      h("section.panel", null, h("h2", null, "Other answers"), list(others.slice(0, MOST_OTHERS))),
  ];
}

function list(answers) {
  return h(
    "ol.quotes",
    null,
    answers.map((one) => h("li", null, answer(one))),
  );
}

function answer({ text, title, evidence, confidence, kind, source }) {
  const isSentence = kind in SENTENCES;
  const quoted = isSentence ? evidence : markedPhrases(evidence, [text], highlight);
  return [
    !isSentence && h("h3.title", { dir: "auto" }, text),
    h("blockquote.prose", { dir: "auto" }, quoted),
    facts([SOURCES[source] ?? "From ", titleLink(title)], `${percent(confidence)} confidence`),
  ];
}
