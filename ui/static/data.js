// The page for an import. Every edit is an answer, and they are saved together, as one new version.
import { answersIn, make, question, showLoaded, takeLoaded } from "./interview.js";
import { post } from "./net.js";
import { on } from "./page.js";
import { offerImport } from "./upload.js";

const byId = (id) => document.getElementById(id);
const form = byId("edits");
const { catalog, way } = form.dataset;
const at = `/api/catalogs/${encodeURIComponent(catalog)}`;
const alert = byId("save").querySelector("[role=alert]");
const all = (selector) => [...form.querySelectorAll(selector)];
const isChanged = (field) => !field.disabled && field.value.trim() !== field.dataset.was;
const controls = () => all(".control input").filter(({ value }) => value.trim());
// Answers to questions that an earlier try raised, and that are no longer shown.
let settled = new Map();

function edits() {
  const changed = all("[data-key]").filter(isChanged);
  return new Map([
    ...settled,
    ...all("[data-answer]:checked").map(({ dataset, value }) => [dataset.answer, value]),
    // A meaning brings its role, unless an earlier answer stands in the way.
    ...changed.filter(({ dataset }) => dataset.of === "means").map(({ dataset }) => [dataset.key.replace("means", "role"), "auto"]),
    ...changed.map(({ dataset, value }) => [dataset.key, value.trim() || "auto"]),
    ...controls().map((input) => [input.closest(".control").querySelector("select").value, input.value]),
    ...answersIn(form),
  ]);
}

function refresh() {
  // A column's units belong to the role that it has now.
  for (const row of all("tr:has([data-of=role])")) {
    const recast = [...row.querySelectorAll("[data-of=role], [data-of=means]")].some(isChanged);
    for (const unit of row.querySelectorAll(".units select")) unit.disabled = recast;
  }
  for (const field of all("[data-key]")) field.classList.toggle("changed", isChanged(field));
  byId("save").hidden = !edits().size;
}

function complain(text) {
  Object.assign(alert, { textContent: text, hidden: !text });
}

async function busy(button, words, work) {
  const label = button.textContent;
  button.disabled = true;
  button.replaceChildren(make("span", { className: "spinner" }), words);
  try {
    await work();
  } finally {
    Object.assign(button, { textContent: label, disabled: false });
  }
}

async function save() {
  const answers = edits();
  const told = await (await post(`${at}/answers`, { answers: [...answers].map((pair) => pair.join("=")) })).json();
  if (told.loaded) return showLoaded(told, controls().length ? "Saved. The data agrees with your control total." : "Saved. The files were read again.");
  const [{ key, text }] = told.questions;
  if (key.startsWith("control") && controls().length) return complain(`${text} Nothing has changed.`);
  settled = new Map([...settled, ...answersIn(byId("raised"))]);
  byId("raised").replaceChildren(...told.questions.map((each) => question(each, true)));
}

function showTold(told) {
  byId("told").hidden = false;
  const unshared = told.assumptions.some((text) => text.includes("no longer shared"));
  byId("told").querySelector("b").textContent = `${told.headline} ${unshared ? "It is no longer shared, since its columns have changed." : ""}`;
  byId("told").querySelector("ul").replaceChildren(...told.assumptions.map((text) => make("li", {}, text)));
  byId("asked").replaceChildren(...told.questions.filter(({ waits }) => !waits).map((each) => question(each, false)));
}

function proposal({ key, value, heading, of, label, was }) {
  // A name changes no figure. A role or a meaning may, so it is never accepted by default.
  const box = make("input", { type: "checkbox", value, checked: of === "name" });
  box.dataset.answer = key;
  return make("label", { className: "tick" }, box, `${heading}: ${of === "means" ? "meaning" : of} “${label}”, in place of “${was}”`);
}

on("input", "#edits", refresh);
on("submit", "#edits", (_, event) => {
  event.preventDefault();
  if (form.elements.save.disabled || !edits().size) return;
  complain("");
  return busy(form.elements.save, "Reading…", () => save().catch((error) => complain(error.message)));
});
on("click", "#discard", () => {
  form.reset();
  settled = new Map();
  for (const id of ["raised", "proposals"]) byId(id)?.replaceChildren();
  complain("");
  refresh();
});
on("click", "#agree", (button) =>
  busy(button, "Asking…", async () => {
    const { proposals } = await (await post(`${at}/proposals`, { agreed: true })).json();
    const words = proposals.length ? "The model proposes these. Tick those that you accept, and save." : "The model proposes no change.";
    byId("proposals").replaceChildren(make("p", { role: "status" }, words), ...proposals.map(proposal));
    refresh();
  }),
);
on("click", "#add", () => byId("file").click());
on("change", "#file", (input) => {
  const files = [...input.files];
  input.value = ""; // so that the same file, once mended, can be chosen again
  if (files.length) offerImport(files, catalog, way);
});
on("dragover", "body", (_, event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
on("drop", "body", (_, event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  offerImport([...event.dataTransfer.files], catalog, way);
});
// Not in the address, where any link could make its reader ask a question.
on("click", ".examples button", (button) => {
  sessionStorage.setItem("iris-ask", button.textContent);
  byId("go").click();
});

const told = takeLoaded(catalog);
if (told) showTold(told);
refresh();
