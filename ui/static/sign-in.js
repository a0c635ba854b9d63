// Where to go after signing in. The server never sees an address's fragment, which names a span, and a sign-in link
// opens a page of its own, so the browser keeps both for a while.
const KEY = "iris-next";
const KEPT_MS = 10 * 60_000;
const form = document.querySelector(".sign-in");
const provider = form.querySelector("a[href^='/sso/']");
const { next, link } = form.elements;

if (next.value) {
  if (!next.value.includes("#")) next.value += location.hash;
  localStorage.setItem(KEY, JSON.stringify({ to: next.value, until: Date.now() + KEPT_MS }));
} else if (link) {
  const kept = JSON.parse(localStorage.getItem(KEY));
  if (kept?.until > Date.now()) next.value = kept.to;
}
if (provider) provider.search = new URLSearchParams({ next: next.value });
form.addEventListener("submit", () => localStorage.removeItem(KEY));
provider?.addEventListener("click", () => localStorage.removeItem(KEY));
