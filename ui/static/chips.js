// Changing one chip of a reading. The server lists what can take its place, each with the whole query to run.
import { fill } from "./net.js";
import { on } from "./page.js";

const HINTS = { period: "Type one, such as last 6 months", condition: "Type a number", breakdown: "Type a name, or the edges of bands", "": "Type a name or a period" };
const MOVES = { ArrowDown: 1, ArrowUp: -1 };
const dialog = document.getElementById("chip");
const search = dialog.querySelector("input");
const list = document.getElementById("options");
let source;
let listing;

function listOptions() {
  listing = fill(list, `${source}&${new URLSearchParams({ q: search.value })}`);
}

on("click", "[data-options]", (button) => {
  source = button.dataset.options;
  document.getElementById("chip-title").textContent = button.ariaLabel;
  Object.assign(search, { value: "", placeholder: HINTS[button.dataset.kind] ?? "Type to find one" });
  list.replaceChildren();
  dialog.showModal();
  listOptions();
});
on("input", "#chip input", listOptions);
on("keydown", "#chip", async (_, event) => {
  const stops = [search, ...list.querySelectorAll("button")];
  if (event.key in MOVES) {
    event.preventDefault();
    stops[stops.indexOf(document.activeElement) + MOVES[event.key]]?.focus();
  } else if (event.key === "Enter" && event.target === search && search.value.trim() && (await listing)) {
    list.querySelector("button")?.click();
  }
});
