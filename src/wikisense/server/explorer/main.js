// Starts the page, and shows the view that the URL names.

import { can, loadInfo } from "./api.js";
import { article } from "./article.js";
import { ask } from "./ask.js";
import { compare } from "./compare.js";
import { indexedDocument } from "./document.js";
import { announce, fill, h } from "./dom.js";
import { examplesFor } from "./examples.js";
import { fillForm, prepareForm, requiredOf, valuesOf } from "./forms.js";
import { link } from "./link.js";
import { load, nothing, settle } from "./loading.js";
import { memory, saveMemories } from "./memory.js";
import { counted } from "./parts.js";
import { current, fitsInAddress, href, onChange, record, resume } from "./route.js";
import { arrive } from "./scrolling.js";
import { search } from "./search.js";

// Each takes the URL's parameters and an abort signal, and resolves to the results to show.
const VIEWS = { link, compare, article, search, ask, document: indexedDocument };
const LONGEST_TITLE = 60;
const TOO_LONG =
  "This text is too long for the address, so a bookmark or a copied link will lack it.";
const WAS_CUT = "The text was too long to be kept in this address. Paste it in again.";

const partOf = (view, selector) => document.querySelector(`#view-${view} ${selector}`);
const tabOf = (view) => document.querySelector(`nav [href="#${view}"]`);
const names = Object.keys(VIEWS);
let shown = null;

function prepareTab(view) {
  tabOf(view).addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    resume(view);
  });
}

function showExamples(view, examples = []) {
  const example = ([label, params]) => h("a", { href: href(view, params), dir: "auto" }, label);
  fill(partOf(view, ".examples"), examples.length > 0 && "Try", examples.map(example));
}

function showView(view, params) {
  for (const name of names) {
    document.getElementById(`view-${name}`).hidden = name !== view;
    tabOf(name).ariaCurrent = name === view ? "page" : null;
    settle(partOf(name, ".results"));
  }
  const [form, results] = [partOf(view, "form"), partOf(view, ".results")];
  fillForm(form, memory().draft ?? params);
  const warning = fitsInAddress(params) ? params.cut && WAS_CUT : TOO_LONG;
  form.after(fill(document.getElementById("address-warning"), warning));
  const given = requiredOf(form, params);
  const subject = given[0].slice(0, LONGEST_TITLE).toWellFormed();
  document.title = [subject, tabOf(view).textContent, "wikisense"].filter(Boolean).join(" · ");
  announce("");
  if (given.every(Boolean)) load(results, (signal) => VIEWS[view](params, signal));
  else settle(results, nothing("The results will appear here."));
  arrive(results, given.every(Boolean) ? memory().scroll : 0);
}

/** Notes what Back should find. A form that leads to its own view's next state has been sent. */
function leave(nextView) {
  if (!shown) return;
  shown.memory.scroll = scrollY;
  shown.memory.draft = nextView === shown.view ? null : valuesOf(partOf(shown.view, "form"));
}

function follow(examples) {
  let { view, params } = current();
  leave(view);
  const isHome = !names.includes(view);
  if (isHome) {
    view = can("link") ? "link" : "compare";
    params = examples[view][0]?.[1] ?? {};
  }
  record(view, params);
  shown = { view, memory: memory() };
  if (isHome) shown.memory.scroll = 0;
  showView(view, params);
}

/** A link that was followed is gone with the old results, and has taken the focus with it. */
function restoreFocus() {
  const focused = document.activeElement;
  if (focused !== document.body && focused.checkVisibility()) return;
  partOf(shown.view, "h1").focus({ preventScroll: true });
}

load(document.getElementById("start"), async (signal) => {
  const info = await loadInfo(signal);
  const examples = await examplesFor(info, signal);
  signal.throwIfAborted();
  const size = counted(info.articles, "article");
  fill(document.getElementById("wiki-name"), h("bdi", null, info.name), ` · ${size}`);
  fill(document.getElementById("licence"), info.licence);
  for (const part of document.querySelectorAll(".needs-index")) part.hidden = !info.indexes.length;
  for (const view of names) {
    prepareForm(view, partOf(view, "form"), info.indexes);
    prepareTab(view);
    showExamples(view, examples[view]);
  }
  follow(examples);
  onChange(() => {
    follow(examples);
    restoreFocus();
  });
  addEventListener("pagehide", () => {
    leave();
    saveMemories();
  });
});
