// The Ask view: answers from the wiki or a served index, each with the evidence for it.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { nothingFound } from "./loading.js";
import { filterNotice, filterOf } from "./metadata.js";
import { counted, facts, highlight, percent, quotes } from "./parts.js";
import { placeOf, sourceLink } from "./places.js";
import { markedPhrases } from "./spans.js";

const MOST_ITEMS = 50;
const MOST_OTHERS = 4;
// Below this confidence, an answer is more likely wrong than right.
const LIKELY = 0.5;
// For each kind of answer: its heading when likely, when in doubt, and the heading of the others.
const HEADINGS = {
  factoid: ["Best answer", "Only a guess", "Other answers"],
  definition: ["Definition", "Possible definition", "Other meanings"],
  evidence: ["What the text says", "Perhaps related", "Other sentences"],
};
// The kinds of answer that are whole sentences, and so their own evidence.
const SENTENCES = ["definition", "evidence"];
const SOURCES = { infobox: "From the infobox of ", category: "From the categories of " };

export async function ask(params, signal) {
  const { question, index } = params;
  const body = { question, k: MOST_ITEMS, index: index || null, where: filterOf(params) };
  const answers = await call("ask", body, signal);
  const silence = `${index ? "The documents do" : "The wiki does"} not seem to say. Try other words.`;
  const show = answers[0]?.kind === "list" ? items : best;
  return [
    filterNotice("ask", params),
    answers.length ? h("div.stack.answers", null, show(answers, index)) : nothingFound(silence),
  ];
}

function items(answers, index) {
  const count = counted(answers.length, "answer");
  const heading = answers.length === MOST_ITEMS ? `The first ${count}` : count;
  announce(heading);
  const list = quotes(answers.map((one) => answer(one, index)));
  return h("section.panel", null, h("h2", null, heading), list);
}

function best(answers, index) {
  const [first, ...others] = withDefinitionsJoined(answers);
  const [likely, doubtful, rest] = HEADINGS[first.kind] ?? HEADINGS.factoid;
  const isLikely = first.confidence >= LIKELY;
  const label = isLikely ? likely : doubtful;
  announce(`${label}: ${first.text}`);
  const doubt = h("p.doubt", null, "This may well be wrong. Read the source before relying on it.");
  const list = quotes(others.slice(0, MOST_OTHERS).map((one) => answer(one, index)));
  return [
    h("section.card", null, h("h2.eyebrow", null, label), answer(first, index), !isLikely && doubt),
    others.length > 0 && h("section.panel", null, h("h2", null, rest), list),
  ];
}

/** A definition's later sentences come as answers of their own. They become its `later`. */
function withDefinitionsJoined(answers) {
  const joined = [];
  for (const one of answers) {
    const isOpening = ({ kind, title, id }) =>
      kind === one.kind && title === one.title && id === one.id;
    const opening = one.kind === "definition" && joined.find(isOpening);
    if (opening) opening.later.push(one.text);
    else joined.push({ ...one, later: [] });
  }
  return joined;
}

function answer(one, index) {
  const { text, evidence, confidence, kind, source, later = [] } = one;
  const isSentence = SENTENCES.includes(kind);
  const quoted = isSentence ? evidence : markedPhrases(evidence, [text], highlight);
  const link = sourceLink(index, one, source in SOURCES ? {} : placeOf({ text: evidence }));
  return [
    !isSentence && h("h3.title", { dir: "auto" }, text),
    h("blockquote.prose", { dir: "auto" }, quoted),
    later.length > 0 && h("blockquote.prose.later", { dir: "auto" }, later.join(" ")),
    facts([SOURCES[source] ?? "From ", link], `${percent(confidence)} confidence`),
  ];
}
