// The state of the page, kept in the URL's hash: `#view?name=value`.

// A longer value stays in the history entry, where Back and Reload still find it.
const LONGEST_IN_URL = 2000;

export function href(view, params = {}) {
  const fitting = Object.entries(params).filter(([, v]) => v && v.length <= LONGEST_IN_URL);
  const query = String(new URLSearchParams(fitting));
  return query ? `#${view}?${query}` : `#${view}`;
}

export function current() {
  const [view, ...query] = location.hash.slice(1).split("?");
  const inUrl = Object.fromEntries(new URLSearchParams(query.join("?")));
  return { view, params: history.state ?? inUrl };
}

/** Shows a new state, as a step that Back undoes. */
export function go(view, params) {
  const isSame = JSON.stringify({ view, params }) === JSON.stringify(current());
  history[isSame ? "replaceState" : "pushState"](params, "", href(view, params));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Notes a setting that is already shown, without a step in the history. */
export function note(changes) {
  const { view, params } = current();
  const changed = { ...params, ...changes };
  history.replaceState(changed, "", href(view, changed));
}

export function onChange(listener) {
  addEventListener("popstate", listener);
}
