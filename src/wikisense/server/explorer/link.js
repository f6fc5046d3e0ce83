// The Link view: a text with its mentions, entities, names or coreference marked, and its concepts.

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { clusters, entities, marked, unmarked } from "./groups.js";
import { load, nothing, panel, settle } from "./loading.js";
import { LEAST_CONFIDENCE, linkedText } from "./mentions.js";
import { bars, columns, counted, titleLink, typeName } from "./parts.js";
import { current, note } from "./route.js";
import { Text } from "./spans.js";

const LAYERS = {
  link: { label: "Articles", show: links },
  entities: { label: "Entities", show: entities },
  tag: { label: "Names", show: names },
  corefer: { label: "Coreference", show: clusters },
};

export async function link({ text, layer }, signal) {
  const [reading, side] = [h("div"), h("div")];
  const show = (name) => {
    settle(side);
    load(reading, (own) => LAYERS[name].show(text, side, own), signal);
  };
  const first = Object.hasOwn(LAYERS, layer) ? layer : "link";
  show(first);
  const card = h(
    "section.card",
    null,
    h("h2.unseen", null, "The text"),
    layers(first, show),
    reading,
  );
  const about = panel("What the text is about", (own) => concepts(text, own), signal);
  about.classList.add("wide");
  const shown = columns(card, side);
  shown.classList.add("linking");
  shown.append(about);
  return shown;
}

function layers(chosen, show) {
  const choice = ([name, { label }]) => {
    const onchange = () => {
      note({ layer: name });
      show(name);
    };
    const radio = h("input", { type: "radio", name: "layer", checked: name === chosen, onchange });
    return h("label", null, radio, label);
  };
  return h(
    "div.tabs",
    { role: "radiogroup", "aria-label": "Mark" },
    Object.entries(LAYERS).map(choice),
  );
}

async function links(text, side, signal) {
  const mentions = await call("link", { text, threshold: LEAST_CONFIDENCE }, signal);
  if (!mentions.length)
    return unmarked(text, "Nothing in this text names an article of this wiki.");
  announce("The text is linked.");
  return linkedText(text, mentions, current().params.confidence, side, signal);
}

async function names(text, _side, signal) {
  const found = await call("tag", { text }, signal);
  if (!found.length) return unmarked(text, "No names, dates or sums were found.");
  const mark = ({ label }, content) =>
    h("mark.typed", { "data-type": label }, content, h("small", null, typeName(label)));
  const reading = h("p.reading", { dir: "auto" }, new Text(text).marked(found, mark));
  return marked(reading, `${counted(found.length, "mention")} of names, dates and sums.`);
}

async function concepts(text, signal) {
  const found = await call("concepts", { text, k: 6 }, signal);
  if (!found.length) return nothing("The wiki knows none of these words.");
  return bars(
    found.map(({ title, weight }) => ({
      label: titleLink(title),
      value: weight,
      figure: weight.toFixed(2),
    })),
  );
}
