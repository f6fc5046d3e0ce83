// The state of the page, kept in the URL's hash: `#view?name=value`.

// A longer value stays in the history entry, where Back and Reload still find it.
const LONGEST_IN_URL = 2000;
const lastParams = new Map();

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

/** Shows a new state, as a step that Back undoes. By default, the view is as it was left. */
export function go(view, params = lastParams.get(view) ?? {}) {
  const isSame = JSON.stringify({ view, params }) === JSON.stringify(current());
  history[isSame ? "replaceState" : "pushState"](params, "", href(view, params));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Records the state that is shown, without a step in the history. */
export function record(view, params) {
  lastParams.set(view, params);
  history.replaceState(params, "", href(view, params));
}

/** Records a change of one setting. */
export function note(changes) {
  const { view, params } = current();
  record(view, { ...params, ...changes });
}

export function onChange(listener) {
  addEventListener("popstate", listener);
}
