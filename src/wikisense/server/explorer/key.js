// The API key: asked for when the server wants one, and kept until the tab is closed.

const NAME = "wikisense-key";
let asking = null;

export function authorization() {
  const key = sessionStorage.getItem(NAME);
  return key ? { Authorization: `Bearer ${key}` } : {};
}

/** Resolves to whether a key was given. Requests that fail together share one question. */
export function askForKey() {
  asking ??= question().finally(() => (asking = null));
  return asking;
}

async function question() {
  const dialog = document.getElementById("key");
  const field = dialog.querySelector("input");
  document.getElementById("key-message").textContent = sessionStorage.getItem(NAME)
    ? "The server refused that key."
    : "Enter the key that it was started with.";
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue) sessionStorage.setItem(NAME, field.value.trim());
  field.value = "";
  return Boolean(dialog.returnValue);
}
