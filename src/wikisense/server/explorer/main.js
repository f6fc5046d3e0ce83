// Starts the page, and shows the view that the URL names.

import { can, loadInfo } from "./api.js";
import { article } from "./article.js";
import { ask } from "./ask.js";
import { compare } from "./compare.js";
import { announce, fill, h } from "./dom.js";
import { examplesFor } from "./examples.js";
import { link } from "./link.js";
import { load, nothing, settle } from "./loading.js";
import { counted } from "./parts.js";
import { current, go, href, onChange, record } from "./route.js";
import { search } from "./search.js";

// Each takes the URL's parameters and an abort signal, and resolves to the results to show.
const VIEWS = { link, compare, article, search, ask };
const LONGEST_TITLE = 60;

const partOf = (view, selector) => document.querySelector(`#view-${view} ${selector}`);
const tabOf = (view) => document.querySelector(`nav [href="#${view}"]`);
const fieldsOf = (view) => [...partOf(view, "form").querySelectorAll("[name]")];
const names = Object.keys(VIEWS);

function prepareForm(view) {
  const form = partOf(view, "form");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(view, { ...current().params, ...Object.fromEntries(new FormData(form)) });
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

function prepareTab(view) {
  tabOf(view).addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(view);
  });
}

function showExamples(view, examples) {
  const example = ([label, params]) => h("a", { href: href(view, params), dir: "auto" }, label);
  fill(partOf(view, ".examples"), examples.length > 0 && "Try", examples.map(example));
}

function showView(view, params) {
  for (const name of names) {
    document.getElementById(`view-${name}`).hidden = name !== view;
    tabOf(name).ariaCurrent = name === view ? "page" : null;
    settle(partOf(name, ".results"));
  }
  for (const field of fieldsOf(view)) field.value = params[field.name] ?? "";
  const given = fieldsOf(view)
    .filter((field) => field.required)
    .map((field) => field.value.trim());
  const subject = given[0].slice(0, LONGEST_TITLE).toWellFormed();
  document.title = [subject, tabOf(view).textContent, "wikisense"].filter(Boolean).join(" · ");
  announce("");
  const results = partOf(view, ".results");
  if (given.every(Boolean)) load(results, (signal) => VIEWS[view](params, signal));
  else settle(results, nothing("The results will appear here."));
}

function follow(examples) {
  let { view, params } = current();
  if (!names.includes(view)) {
    view = can("link") ? "link" : "compare";
    params = examples[view][0]?.[1] ?? {};
  }
  record(view, params);
  showView(view, params);
  return view;
}

/** A link that was followed is gone with the old results, and has taken the focus with it. */
function restoreFocus(view) {
  const focused = document.activeElement;
  if (focused !== document.body && focused.checkVisibility()) return;
  partOf(view, "h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

load(document.getElementById("start"), async (signal) => {
  const info = await loadInfo(signal);
  const examples = await examplesFor(info);
  const size = counted(info.articles, "article");
  fill(document.getElementById("wiki-name"), h("bdi", null, info.name), ` · ${size}`);
  fill(document.getElementById("licence"), info.licence);
  for (const view of names) {
    prepareForm(view);
    prepareTab(view);
    showExamples(view, examples[view]);
  }
  follow(examples);
  onChange(() => restoreFocus(follow(examples)));
});
