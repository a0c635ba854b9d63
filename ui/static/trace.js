// The waterfall. Its rows come without payloads, and a span's are fetched when it is chosen.
import { fill, post, put } from "./net.js";
import { on, shortcuts, showTab } from "./page.js";

const byId = (id) => document.getElementById(id);
const tree = byId("waterfall");
const detail = byId("side-detail");
const rows = [...tree.querySelectorAll("[role=treeitem]")];
const base = `/traces/${byId("main").dataset.run}`;
const level = (row) => Number(row.ariaLevel);
let chosen;

function zoom(targets) {
  const from = targets.reduce((least, { dataset }) => Math.min(least, dataset.start), 1);
  const to = targets.reduce((most, { dataset }) => Math.max(most, +dataset.start + +dataset.length), 0);
  const width = Math.max(to - from, 1e-12);
  tree.style.setProperty("--from", from);
  tree.style.setProperty("--width", width);
  byId("unzoom").hidden = targets === rows;
  const step = (tree.dataset.seconds * width) / 4;
  const [unit, size] = [["h", 3600], ["min", 60], ["s", 1], ["ms", 1e-3]].find(([, size]) => step >= size) ?? ["ms", 1e-3];
  const label = (tick) => (tick ? `${targets === rows ? "" : "+"}${+((tick * step) / size).toPrecision(3)} ${unit}` : "0");
  const ticks = [0, 1, 2, 3].map((tick) => Object.assign(document.createElement("span"), { textContent: label(tick) }));
  byId("ticks").replaceChildren(...ticks);
}

function sizeBatches() {
  for (const batch of tree.children) batch.style.setProperty("--rows", batch.querySelectorAll(":scope > :not([hidden])").length);
}

function fold(row, open) {
  if (!row?.ariaExpanded) return;
  row.ariaExpanded = open;
  let closedAt = Infinity;
  for (const each of rows) {
    each.hidden = level(each) > closedAt;
    if (!each.hidden) closedAt = each.ariaExpanded === "false" ? level(each) : Infinity;
  }
  sizeBatches();
}

async function choose(row, text) {
  if (!row) return;
  if (row.hidden) {
    for (const each of rows) if (each.ariaExpanded) each.ariaExpanded = true;
    fold(rows[0], true);
  }
  if (chosen) chosen.ariaSelected = null;
  chosen = row;
  row.ariaSelected = true;
  row.scrollIntoView({ block: "nearest" });
  tree.setAttribute("aria-activedescendant", row.id);
  history.replaceState(null, "", `#${row.id}`);
  showTab(byId("side-detail-tab"));
  if (!(await fill(detail, `${base}/spans/${row.id.slice("span-".length)}`))) return;
  // The member's own code is at the end of a traceback.
  for (const pre of detail.querySelectorAll(".traceback pre")) pre.scrollTop = pre.scrollHeight;
  if (text) highlight(text);
}

function highlight(text) {
  for (const pre of detail.querySelectorAll("pre")) {
    const at = pre.textContent.indexOf(text);
    if (at < 0) continue;
    const mark = Object.assign(document.createElement("mark"), { textContent: text });
    pre.replaceChildren(pre.textContent.slice(0, at), mark, pre.textContent.slice(at + text.length));
  }
  detail.querySelector("mark")?.scrollIntoView({ block: "center" });
}

function explain(part) {
  document.querySelector(".chosen")?.classList.remove("chosen");
  part.classList.add("chosen");
  showTab(byId("side-detail-tab"));
  put(detail, byId(part.dataset.part).content.cloneNode(true));
}

on("click", "[role=treeitem]", (row, { target }) =>
  target.matches("[aria-expanded] i") ? fold(row, row.ariaExpanded === "false") : choose(row),
);
on("dblclick", "[role=treeitem]", (row) => zoom([row]));
on("keydown", "#waterfall", (_, event) => {
  const shown = rows.filter((row) => !row.hidden);
  const act = {
    ArrowDown: () => choose(shown[shown.indexOf(chosen) + 1]),
    ArrowUp: () => choose(shown[shown.indexOf(chosen) - 1]),
    ArrowLeft: () => fold(chosen, false),
    ArrowRight: () => fold(chosen, true),
    Home: () => choose(shown[0]),
    End: () => choose(shown.at(-1)),
  }[event.key];
  if (act) event.preventDefault();
  return act?.();
});
on("click", ".lap", (lap) => {
  const laps = [...tree.querySelectorAll(".lap")];
  const [first, next] = [lap, laps[laps.indexOf(lap) + 1]].map((each) => rows.indexOf(each?.nextElementSibling));
  zoom(rows.slice(first, next < 0 ? undefined : next));
});
on("click", "[data-zoom]", () => zoom([chosen]));
on("click", "#unzoom", () => zoom(rows));
on("click", "[data-part]", explain);
on("keydown", "[data-part]", (part, { key }) => ["Enter", " "].includes(key) && explain(part));
on("click", "[data-named]", ({ dataset }) =>
  choose(rows.findLast((row) => row.querySelector(".name span").textContent === dataset.named)),
);
on("click", "[data-span]", ({ dataset }) => choose(byId(`span-${dataset.span}`), dataset.text));
on("submit", "#search", (form, event) => {
  event.preventDefault();
  if (form.q.value.trim()) return fill(byId("hits"), `${base}/search?${new URLSearchParams({ q: form.q.value })}`);
});
on("click", "[data-fork]", ({ dataset }) => {
  byId("fork").querySelector("select").value = dataset.fork;
  byId("fork").showModal();
});
on("submit", "#fork form", async (form, event) => {
  event.preventDefault();
  const [at, lap] = form.elements.at.value.split(" ");
  form.elements.confirm.disabled = true;
  try {
    const made = await post(`/api/runs/${byId("main").dataset.run}/fork`, { at, lap: +lap, code: form.elements.code.value });
    location.assign(`/traces/${(await made.json()).id}`);
  } catch (error) {
    Object.assign(form.querySelector("[role=alert]"), { textContent: error.message, hidden: false });
    form.elements.confirm.disabled = false;
  }
});
shortcuts({
  "/": () => showTab(byId("side-search-tab")).then(() => byId("search").q.focus()),
  z: () => zoom(chosen && byId("unzoom").hidden ? [chosen] : rows),
});

// Set here, since the policy allows no style attribute in the markup.
for (const row of rows) {
  row.style.setProperty("--start", row.dataset.start);
  row.style.setProperty("--length", row.dataset.length);
  row.style.setProperty("--depth", level(row) - 1);
}
sizeBatches();
zoom(rows);
const chooseNamed = () => choose(rows.find((row) => `#${row.id}` === location.hash));
addEventListener("hashchange", chooseNamed);
chooseNamed();
