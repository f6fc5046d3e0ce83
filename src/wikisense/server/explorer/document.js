// The Document view: one document of a served index, with its other fields.

import { call, can } from "./api.js";
import { announce, h } from "./dom.js";
import { nothingFound } from "./loading.js";
import { metadataOf } from "./metadata.js";
import { soughtMark, spanOf } from "./places.js";
import { go } from "./route.js";
import { Text } from "./spans.js";

export async function indexedDocument(params, signal) {
  const found = await call("get", { id: params.id, index: params.index || null }, signal);
  if (!found) return nothingFound("This index has no document with that id.");
  const [name, text] = [found.title || String(found.id), new Text(found.text)];
  announce(`Showing ${name}.`);
  const sought = [spanOf(text, params)].filter(Boolean);
  const onclick = () => go("link", { text: found.text, layer: "entities" });
  return h(
    "article.card.document",
    null,
    h("h2.title", { dir: "auto" }, name),
    metadataOf(found.metadata),
    can("entities") && h("button", { type: "button", onclick }, "List its entities"),
    h(
      "p.prose",
      { dir: "auto" },
      text.marked(sought, (_, content) => soughtMark(content)),
    ),
  );
}
