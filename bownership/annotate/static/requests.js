// Requests to the server. None waits for ever.

export const QUICK_MS = 8_000, SLOW_MS = 600_000;
const NO_ANSWER = "The server does not answer. Start it again; everything shown as saved is safe.";

// `kind` is "silent" for no answer, "refused" for a request that was understood, or "failed".
export class Failure extends Error {
  constructor(message, kind) {
    super(message);
    this.kind = kind;
  }
}

const waiting = new Set();

// Not a cookie, which the browser would also send to other users' servers on this computer.
export function address(path, query = {}) {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  return `api/${path}?${new URLSearchParams({ token, ...query })}`;
}

export async function ask(path, query, { body, limit = QUICK_MS } = {}) {
  const request = new AbortController(), timer = setTimeout(() => request.abort(), limit);
  const sent = body && { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  waiting.add(request);
  let response, text;
  try {
    response = await fetch(address(path, query), { ...sent, signal: request.signal });
    text = await response.text();
  } catch {
    throw new Failure(NO_ANSWER, "silent");
  } finally {
    clearTimeout(timer);
    waiting.delete(request);
  }
  if (response.ok) return JSON.parse(text);
  const cause = text.startsWith("{") ? JSON.parse(text).error : `The server says: ${response.statusText}.`;
  throw new Failure(cause, response.status === 422 ? "refused" : "failed");
}

// For when even a quick request gets no answer, so that the slow ones will get none either.
export function giveUp() {
  waiting.forEach((request) => request.abort());
}
