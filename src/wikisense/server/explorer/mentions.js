// A linked text: its confidence slider, and a card for the mention that is chosen.

import { call, can } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { load, settle } from "./loading.js";
import { memory } from "./memory.js";
import { bars, counted, facts, outsideLink, percent, titleLink, typeBadge } from "./parts.js";
import { note } from "./route.js";
import { showWithin } from "./scrolling.js";
import { Text } from "./spans.js";

// A threshold only filters, so one request at the lowest serves every place of the slider.
export const LEAST_CONFIDENCE = 0.05;
const USUAL_CONFIDENCE = 0.4;
const STEPS = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };
const SIDEWAYS = { ArrowRight: 1, ArrowLeft: -1 };

export function linkedText(text, mentions, confidence, side, signal) {
  const marks = new Map();
  const remembered = memory();
  let shown = [];
  let chosen = null;

  function choose(mention) {
    if (chosen) setChosen(marks.get(chosen), false);
    chosen = mention;
    remembered.mention = mention?.start;
    if (mention) setChosen(marks.get(mention), true);
    settle(side, mention && card(mention, signal));
  }

  function mark(mention, content) {
    const onfocus = () => {
      if (mention !== chosen) choose(mention);
      announce(`${mention.title}, ${percent(mention.confidence)} confidence`);
    };
    const onclick = () => {
      if (!shown.includes(mention)) return;
      marks.get(mention).focus();
      // On a phone, the card lies below the text.
      if (side.offsetTop > reading.offsetTop) side.scrollIntoView({ block: "nearest" });
    };
    marks.set(mention, h("span.mention", { "data-type": mention.type, onfocus, onclick }, content));
    return marks.get(mention);
  }

  function onkeydown(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || !chosen) return;
    const step = STEPS[event.key] ?? SIDEWAYS[event.key] * (reading.matches(":dir(rtl)") ? -1 : 1);
    if (event.key === "Enter" || event.key === " ") side.firstChild.focus();
    else if (step) {
      const at = Math.min(Math.max(shown.indexOf(chosen) + step, 0), shown.length - 1);
      marks.get(shown[at]).focus();
    } else return;
    event.preventDefault();
  }

  const wasChosen = (mention) => mention.start === remembered.mention;

  function filter() {
    const least = slider.valueAsNumber;
    shown = [...marks.keys()].filter((mention) => mention.confidence >= least);
    for (const [mention, element] of marks) setShown(element, mention.confidence >= least);
    if (!shown.includes(chosen)) choose(shown.find(wasChosen) ?? shown[0] ?? null);
    else setChosen(marks.get(chosen), true);
    slider.ariaValueText = `${percent(least)}, ${counted(shown.length, "mention")}`;
    fill(figure, percent(least));
    fill(tally, `${shown.length.toLocaleString("en")} of ${counted(marks.size, "mention")}`);
    fill(legend, [...new Set(shown.map((mention) => mention.type))].map(typeBadge));
  }

  const [figure, tally, legend] = [h("span.figure"), h("span.tally"), h("span.legend")];
  const slider = h("input", {
    type: "range",
    min: LEAST_CONFIDENCE,
    max: 1,
    step: 0.05,
    value: Number(confidence) || USUAL_CONFIDENCE,
    oninput: filter,
    onchange: () => note({ confidence: slider.value }),
  });
  const group = {
    role: "group",
    dir: "auto",
    "aria-label": "Mentions. Arrow keys move between them.",
    onkeydown,
  };
  const reading = h("p.reading", group, new Text(text).marked(mentions, mark));
  filter();
  // By then the text is on the page.
  requestAnimationFrame(() => chosen && showWithin(reading, marks.get(chosen)));
  const setting = h("label.setting", null, "Min. confidence", slider);
  return [reading, legend, h("div.toolbar", null, setting, figure, tally)];
}

function setShown(element, isShown) {
  if (isShown) {
    element.setAttribute("role", "button");
    setChosen(element, false);
  } else for (const name of ["role", "tabindex", "aria-pressed"]) element.removeAttribute(name);
}

/** Only the chosen mention is a stop for the Tab key. */
function setChosen(element, isChosen) {
  if (!element.hasAttribute("role")) return;
  element.tabIndex = isChosen ? 0 : -1;
  element.setAttribute("aria-pressed", isChosen);
}

function card(mention, signal) {
  const candidates = mention.candidates.map(({ title, score }) => ({
    label: titleLink(title),
    value: score,
    figure: percent(score),
  }));
  // An entity of the user's own has no article.
  const isPage = mention.entity_id === null;
  return h(
    "section.card.chosen",
    { "aria-label": "The chosen mention", tabindex: -1 },
    h("p.eyebrow", null, h("q", { dir: "auto" }, mention.text), " means"),
    h("h3.title", { dir: "auto" }, isPage ? titleLink(mention.title) : mention.title),
    facts(
      typeBadge(mention.type),
      `${percent(mention.confidence)} confidence`,
      outsideLink(mention.url, "Source"),
    ),
    isPage && can("page") && load(h("div"), (own) => summary(mention.title, own), signal),
    candidates.length > 0 && [h("h4", null, "Candidates"), bars(candidates, 1)],
  );
}

async function summary(title, signal) {
  const page = await call("page", { title }, signal);
  return Boolean(page?.summary) && h("p.summary", { dir: "auto" }, page.summary);
}
