// The state of the page, kept in the URL's hash: `#view?name=value`.

import { memory, newMemory } from "./memory.js";

// Firefox bookmarks no address of over 65,536 characters. A text that does not fit stays in the
// history entry, where Back and Reload still find it, and the address says that it is `cut`.
const LONGEST_QUERY = 60000;
const LONGEST_SETTING = 200;
const lastStates = new Map();

export function href(view, params = {}) {
  const settings = Object.entries(params).filter(([, value]) => value?.length <= LONGEST_SETTING);
  const query = queryOf(
    fitsInAddress(params) ? params : Object.fromEntries([...settings, ["cut", "1"]]),
  );
  return query ? `#${view}?${query}` : `#${view}`;
}

export function fitsInAddress(params) {
  return queryOf(params).length <= LONGEST_QUERY;
}

export function current() {
  const [view, ...query] = location.hash.slice(1).split("?");
  const inUrl = Object.fromEntries(new URLSearchParams(query.join("?")));
  return { view, params: history.state?.params ?? inUrl };
}

/** Shows a new state, as a step that Back undoes. */
export function go(view, params, remembered = {}) {
  const shown = current();
  const isSame = view === shown.view && queryOf(params) === queryOf(shown.params);
  const state = { params, key: newMemory(remembered) };
  history[isSame ? "replaceState" : "pushState"](state, "", href(view, params));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Shows another view as it was left, from the top. */
export function resume(view) {
  if (view === current().view) return;
  const last = lastStates.get(view);
  go(view, last?.params ?? {}, { ...(last && memory(last.key)), scroll: 0 });
}

/** Records the state that is shown, without a step in the history. */
export function record(view, params) {
  lastStates.set(view, { params, key: history.state?.key ?? newMemory() });
  history.replaceState(lastStates.get(view), "", href(view, params));
}

/** Records a change of one setting. */
export function note(changes) {
  const { view, params } = current();
  record(view, { ...params, ...changes });
}

export function onChange(listener) {
  addEventListener("popstate", listener);
}

function queryOf(params) {
  return String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
}
