// A category, which the Article view shows for a title that starts with "Category:".

import { call } from "./api.js";
import { announce, h } from "./dom.js";
import { nothingFound } from "./loading.js";
import { categoryChips, columns, counted, facts, titleChips, titled } from "./parts.js";

export async function category(name, signal) {
  const found = await call("category", { name }, signal);
  if (!found) return nothingFound("No category has that name.");
  const { articles, article_count: count, parents, children } = found;
  announce(`Showing the category ${found.name}.`);
  const card = h(
    "article.card.category",
    null,
    h("h2.title", { dir: "auto" }, found.name),
    facts(
      found.is_hidden ? "Hidden category" : "Category",
      counted(count, "article"),
      articles.length < count &&
        `The ${articles.length.toLocaleString("en")} most linked are shown`,
    ),
    titleChips(articles),
  );
  return columns(card, [
    parents.length > 0 && titled("Parent categories", categoryChips(parents)),
    children.length > 0 && titled("Subcategories", categoryChips(children)),
  ]);
}
