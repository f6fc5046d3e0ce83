// A text whose mentions fall into groups, beside a list of the groups: entities, or coreference.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { nothingFound, settle } from "./loading.js";
import { memory } from "./memory.js";
import { counted, facts, percent, titleLink, typeBadge } from "./parts.js";
import { showWithin } from "./scrolling.js";
import { Text } from "./spans.js";

const CLUSTER_COLOURS = 5;
const MOST_WORDINGS = 8;

export async function entities(text, side, signal) {
  const found = await call("entities", { text }, signal);
  if (!found.length) return unmarked(text, "This text names nobody and nothing.");
  const groups = found.map(({ name, type, title, id, salience, spans }) => ({
    name,
    spans,
    look: { "data-type": type, "data-unknown": title === null },
    details: [
      facts(typeBadge(type), counted(spans.length, "mention"), `${percent(salience)} salience`),
      facts(title === null ? "No page found" : id.startsWith("page:") ? titleLink(title) : title),
    ],
  }));
  const unknown = found.filter(({ title }) => title === null).length;
  const count = counted(found.length, "entity", "entities");
  const unlinked = unknown ? ` For ${unknown}, no page of this wiki seems to fit.` : "";
  const summary = `${count}, the most central first.${unlinked}`;
  return grouped(new Text(text), "Entities", groups, summary, side);
}

export async function clusters(text, side, signal) {
  const found = await call("corefer", { text }, signal);
  if (!found.length) return unmarked(text, "No two mentions refer to the same thing.");
  const whole = new Text(text);
  const groups = found.map((spans, at) => {
    const wordings = [...new Set(spans.map((span) => whole.slice(...span)))];
    const listed = wordings.slice(0, MOST_WORDINGS).map((words) => h("q", { dir: "auto" }, words));
    const details = facts(counted(spans.length, "mention"), ...listed);
    return { name: wordings[0], spans, look: { "data-cluster": at % CLUSTER_COLOURS }, details };
  });
  const summary = `${counted(found.length, "cluster")}. Mentions with the same number refer to the same thing.`;
  return grouped(whole, "Clusters", groups, summary, side);
}

export function marked(reading, summary) {
  announce(summary);
  return [reading, h("p.toolbar", null, summary)];
}

export function unmarked(text, message) {
  return [h("p.reading", { dir: "auto" }, text), nothingFound(message)];
}

/** Each group has a `name`, `spans`, the attributes of its `look`, and `details` to list. */
function grouped(text, heading, groups, summary, side) {
  const remembered = memory();
  const marks = groups.map(() => []);
  const spans = groups.flatMap(({ spans }, at) =>
    spans.map(([start, end]) => ({ start, end, at })),
  );
  const mark = ({ at }, content) => {
    marks[at].push(h("mark.typed", groups[at].look, content, h("small", null, at + 1)));
    return marks[at].at(-1);
  };
  const reading = h("p.reading", { dir: "auto" }, text.marked(spans, mark));

  function show() {
    buttons.forEach((button, at) => {
      button.ariaPressed = at === remembered[heading];
      for (const each of marks[at]) each.classList.toggle("picked", at === remembered[heading]);
    });
  }

  function toggle(at) {
    remembered[heading] = at === remembered[heading] ? null : at;
    show();
    if (remembered[heading] === null || !marks[at].length) return;
    showWithin(reading, marks[at][0]);
    marks[at][0].scrollIntoView({ block: "nearest" });
  }

  const buttons = groups.map(({ name, look }, at) => {
    const attributes = { type: "button", ...look, onclick: () => toggle(at) };
    return h("button.typed", attributes, h("bdi", null, name), h("small", null, at + 1));
  });
  show();
  const items = groups.map(({ details }, at) => h("li", null, buttons[at], details));
  settle(side, h("section.card.groups", null, h("h3", null, heading), h("ol", null, items)));
  return marked(reading, summary);
}
