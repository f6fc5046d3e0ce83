// A view's form: sending it, and filling it from the address or from unsent text.

import { h } from "./dom.js";
import { current, go } from "./route.js";

// The settings that have no field, and that go on applying to the next text or query.
const LASTING = ["layer", "confidence", "where"];

export function prepareForm(view, form, indexes) {
  const send = () => {
    const lasting = Object.entries(current().params).filter(([name]) => LASTING.includes(name));
    go(view, { ...valuesOf(form), ...Object.fromEntries(lasting) });
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
  // At once, so that no result stands under a choice that it was not made with.
  for (const menu of form.querySelectorAll("select")) menu.addEventListener("change", send);
  form.elements.index?.append(...indexes.map((name) => h("option", { value: name }, name)));
}

export function valuesOf(form) {
  return Object.fromEntries(new FormData(form));
}

export function fillForm(form, values) {
  for (const field of form.querySelectorAll("[name]"))
    field.value = values[field.name] ?? field.options?.[0]?.value ?? "";
}

/** What `params` give for each field that must be filled. */
export function requiredOf(form, params) {
  return [...form.querySelectorAll("[required]")].map((field) => (params[field.name] ?? "").trim());
}
