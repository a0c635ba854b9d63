// What every page has: the theme, the account menu, tabs, dialogs and copy buttons.
import { fill, post, request } from "./net.js";

let fading;

/** Listen on the document, so that markup which arrives later needs no wiring. */
export function on(type, selector, handle) {
  document.addEventListener(type, async (event) => {
    const target = event.target.closest?.(selector);
    try {
      if (target) await handle(target, event);
    } catch (error) {
      if (error.status === undefined) throw error;
      toast(error.message);
    }
  });
}

/** Keys that act when nobody is typing and no dialog is open. */
export function shortcuts(actions, root = document) {
  root.addEventListener("keydown", (event) => {
    const busy = event.target.closest?.("input, textarea, select") || document.querySelector("dialog[open]");
    const act = actions[event.key.toLowerCase()];
    if (!act || busy || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}

export function toast(text) {
  const box = Object.assign(document.getElementById("toast"), { textContent: text, hidden: false });
  clearTimeout(fading);
  fading = setTimeout(() => (box.hidden = true), 5000);
}

export async function showTab(tab) {
  for (const each of tab.parentElement.children) {
    each.ariaSelected = each === tab;
    each.tabIndex = each === tab ? 0 : -1;
    document.getElementById(each.getAttribute("aria-controls")).hidden = each !== tab;
  }
  const panel = document.getElementById(tab.getAttribute("aria-controls"));
  if (panel.dataset.src && (await fill(panel, panel.dataset.src))) delete panel.dataset.src;
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

on("click", "[role=tab]", showTab);
on("keydown", "[role=tab]", (tab, { key }) => {
  const next = { ArrowRight: tab.nextElementSibling, ArrowLeft: tab.previousElementSibling }[key];
  next?.focus();
  next?.click();
});
on("click", "[data-open]", (button) => document.getElementById(button.dataset.open).showModal());
on("click", "[data-close]", (button) => button.closest("dialog").close());
on("click", "*", (target) => closeMenus(target.closest(".menu summary")?.parentElement));
on("keydown", "*", (_, { key }) => key === "Escape" && closeMenus());
on("click", "[data-copy]", async (button) => {
  const text = button.nextElementSibling;
  try {
    await navigator.clipboard.writeText(text.textContent);
    toast("Copied.");
  } catch {
    getSelection().selectAllChildren(text); // The clipboard is closed to a page on plain HTTP.
  }
});
// An export is made on demand, so it may take a while or be refused. A plain link would show neither.
on("click", "[data-fetch]", async (link, event) => {
  event.preventDefault();
  toast("Preparing the file…");
  const response = await request(link.href);
  const download = response.headers.get("Content-Disposition").split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  toast(`Downloaded ${download}`);
});
on("click", "#theme", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("iris-theme", (dataset.theme = dark ? "light" : "dark"));
});
on("click", "#sign-out", async () => {
  await post("/sign-out").catch((error) => error.status === 401 || Promise.reject(error));
  location.assign("/sign-in");
});
on("click", "[data-switch]", async (button) => {
  location.assign((await post("/switch", { name: button.dataset.switch })).headers.get("Location"));
});
shortcuts({ j: () => stepRows(1), k: () => stepRows(-1) });

function stepRows(step) {
  const links = [...document.querySelectorAll(".list td:first-child a")];
  links[Math.max(links.indexOf(document.activeElement) + step, 0)]?.focus();
}
