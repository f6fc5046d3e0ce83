// Calls to the server. Addresses are relative, so that the page works behind a proxy's prefix.

import { askForKey, authorization } from "./key.js";

/** The wiki lacks what a feature needs. */
export class Unsupported extends Error {}

/** The server would say the same to the same request. */
export class Refusal extends Error {}

const ERRORS = { 400: Refusal, 409: Unsupported, 413: Refusal, 422: Refusal };
let reasonsAgainst = {};

export async function loadInfo(signal) {
  const info = await request("v1/info", { signal });
  reasonsAgainst = info.features;
  return info;
}

/** With its default method. Another may still work. */
export function can(feature) {
  return !reasonsAgainst[feature];
}

export async function call(feature, body, signal) {
  if (!can(feature) && !body.method && !body.index) throw new Unsupported(reasonsAgainst[feature]);
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(body), signal };
  const { result } = await request(`v1/${feature}`, options);
  // Its view is gone, and must not go on to write to the address.
  signal?.throwIfAborted();
  return result;
}

async function request(path, options) {
  const headers = { ...options.headers, ...authorization() };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error("The server did not answer. Is it still running?");
  });
  if (response.status === 401 && (await askForKey())) return request(path, options);
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  if (typeof reply?.error === "string") throw new (ERRORS[response.status] ?? Error)(reply.error);
  throw new Error(
    `The reply (status ${response.status}) was cut short, or is not from wikisense. ` +
      "A proxy or a sign-in page may be in the way.",
  );
}
