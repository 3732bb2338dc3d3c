// Entries that the server has not confirmed, kept in this browser so that they outlive the page.

import { timeLimit } from "./live.js";

// A browser may refuse storage. The page then still keeps its entries for as long as it is open.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export const hold = (url, entries) =>
  stored((store) => store.setItem(url, JSON.stringify({ entries, at: Date.now() })));
export const held = (url) => stored((store) => JSON.parse(store.getItem(url)));
export const release = (url) => stored((store) => store.removeItem(url));

export async function post(url, entries) {
  const response = await fetch(url, {
    method: "POST",
    body: new URLSearchParams(entries),
    headers: { Accept: "application/json" },
    signal: timeLimit(),
  });
  return { status: response.status, ...(await response.json()) };
}

// Saves what earlier pages left behind. Returns whether any was.
export async function deliverHeld(seat) {
  const urls = stored((store) => Object.keys(store)) ?? [];
  let delivered = false;
  for (const url of urls.filter((key) => key.startsWith(`${seat}/`))) {
    const item = held(url);
    if (!item) continue;
    const age = Math.max(1, Math.round((Date.now() - item.at) / 1000));
    const reply = await post(`${url}/draft`, { ...item.entries, age }).catch(() => ({}));
    if (reply.status !== 200 && reply.status !== 404) continue;
    if (held(url)?.at === item.at) release(url);
    delivered = true;
  }
  return delivered;
}
