// What each entry of the history remembers beside its address: the scroll position, the chosen
// mention, open folds and unsent text. It lasts until the tab is closed.

const NAME = "wikisense-memories";
const MOST_KEPT = 100;
const memories = new Map(JSON.parse(sessionStorage.getItem(NAME) ?? "[]"));

/** Returns the key of a new memory. */
export function newMemory(content = {}) {
  const key = String(Math.random());
  memories.set(key, content);
  return key;
}

/** An object to read and write. By default, it is that of the entry that is shown. */
export function memory(key = history.state?.key) {
  if (!memories.has(key)) memories.set(key, {});
  return memories.get(key);
}

/** So that Reload finds them. */
export function saveMemories() {
  try {
    sessionStorage.setItem(NAME, JSON.stringify([...memories].slice(-MOST_KEPT)));
  } catch {
    // A huge unsent text does not fit. Older memories would mislead.
    sessionStorage.removeItem(NAME);
  }
}
