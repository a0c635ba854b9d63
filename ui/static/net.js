// Talking to the server. Markup only ever comes from its templates, which escape what they are given.

const csrf = document.querySelector("meta[name=csrf]").content;
const latest = new WeakMap();

export class Refused extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(path, { headers, ...options } = {}) {
  let response;
  try {
    response = await fetch(path, { ...options, headers: { "X-CSRF-Token": csrf, ...headers } });
  } catch {
    throw new Refused("IRIS cannot be reached. Try again in a moment.", 0);
  }
  if (response.ok) return response;
  if (response.status === 401) throw new Refused("Your session has ended. Reload the page to sign in again.", 401);
  const told = await response.json().catch(() => ({}));
  throw new Refused(told.detail ?? `The server failed with HTTP ${response.status}.`, response.status);
}

export function post(path, body = {}, headers = {}) {
  const sent = { "Content-Type": "application/json", ...headers };
  return request(path, { method: "POST", body: JSON.stringify(body), headers: sent });
}

export async function fragment(path) {
  const holder = document.createElement("template");
  holder.innerHTML = await (await request(path)).text();
  return holder.content;
}

/** Fill an element from the server, and say whether it was. Of several requests for one element, the last wins. */
export async function fill(element, path) {
  const mine = {};
  latest.set(element, mine);
  element.ariaBusy = "true";
  let content;
  let filled = true;
  try {
    content = await fragment(path);
  } catch (error) {
    filled = false;
    content = Object.assign(document.createElement("p"), { className: "notice bad", textContent: error.message });
  }
  if (latest.get(element) !== mine) return false;
  put(element, content);
  return filled;
}

/** Also calls off any request that was to fill the element. */
export function put(element, content) {
  latest.delete(element);
  element.ariaBusy = null;
  element.replaceChildren(content);
  element.scrollTop = 0;
}
