// The folder's images, how far each has got, and the order to visit them in.

import { ask, giveUp } from "./requests.js";
import { settle, warn } from "./notices.js";
import { state, update } from "./state.js";

const POLL_MS = 1000;
const byName = new Intl.Collator(undefined, { numeric: true });
const visited = new Set();
let run = "", version = 0;

export const folder = { rows: new Map(), order: [], surveyed: false, sorting: "doubt" };
export const isOpen = (key) => !["done", "faulty"].includes(folder.rows.get(key)?.stage ?? "faulty");
export const nameOf = (key) => folder.rows.get(key)?.name ?? key;

export function changed() {
  update({ folderChanges: (state.folderChanges ?? 0) + 1 });
}

export async function follow(query = {}) {
  const answer = await ask("folder", { run, version, ...query }), isNew = answer.run !== run;
  if (isNew) folder.rows = new Map();
  else if (answer.version < version) return;
  for (const row of answer.rows) folder.rows.set(row.key, row);
  const isSame = !isNew && !answer.rows.length && folder.surveyed === answer.surveyed;
  [run, version, folder.surveyed] = [answer.run, answer.version, answer.surveyed];
  if (isNew) sort();
  else if (!isSame) changed();
}

// It is also how the page learns that the server is gone, or back.
export async function keepFollowing() {
  try {
    if (!document.hidden) await follow();
    settle("server");
  } catch (error) {
    if (error.kind === "silent") giveUp();
    warn("server", error.message);
  }
  setTimeout(keepFollowing, POLL_MS);
}

export function visit(key) {
  visited.add(key);
}

export function record(key, changes) {
  const row = folder.rows.get(key);
  if (!row || Object.entries(changes).every(([name, value]) => String(row[name]) === String(value))) return;
  Object.assign(row, changes);
  changed();
}

// Those that were visited stay as they were, so that P leads back.
export function sort() {
  const keys = [...folder.rows.keys()];
  if (folder.sorting === "name") folder.order = keys.sort((a, b) => byName.compare(nameOf(a), nameOf(b)));
  else {
    const rank = (key) => (isOpen(key) ? folder.rows.get(key).doubt ?? -1 : -2);
    const rest = keys.filter((key) => !visited.has(key)).sort((a, b) => rank(b) - rank(a));
    folder.order = [...[...visited].filter((key) => folder.rows.has(key)), ...rest];
  }
  changed();
}

// The other images, from the one after `key` and round to the one before it; or the other way.
export function around(key, by, keys = folder.order) {
  const place = keys.indexOf(key), others = [...keys.slice(place + 1), ...keys.slice(0, Math.max(place, 0))];
  return by > 0 ? others : others.reverse();
}

// A link may have been typed, with the name as it is.
export function linked() {
  const link = location.hash.slice(1);
  if (!link || folder.rows.has(link)) return link || null;
  const name = new URLSearchParams(`name=${link.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("name");
  return folder.rows.values().find((row) => row.name === name)?.key ?? link;
}
