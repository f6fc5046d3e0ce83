// Making elements. Strings only ever become text nodes or attribute values, never markup.

/** `h("a.button", {href, onclick}, "text", child)`. Null and false are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (isThere(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Lists may nest, and be longer than a call's arguments. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(isThere)) element.append(child);
  return element;
}

/** Says something to a screen reader. */
export function announce(message) {
  document.getElementById("announcer").textContent = message;
}

function isThere(value) {
  return value !== null && value !== undefined && value !== false;
}
