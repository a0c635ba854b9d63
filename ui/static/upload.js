// Importing a table. The server keeps nothing between two tries, so each sends the file and all the answers so far.
import { request } from "./net.js";
import { on } from "./page.js";

const POLL_MS = 700;
const part = (name) => document.getElementById(`upload-${name}`);
const dialog = document.getElementById("upload");
const form = dialog.querySelector("form");
const { catalog, confirm } = form.elements;
const alert = form.querySelector("[role=alert]");
let current;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function offerImport(file) {
  current = { file, answers: new Map() };
  part("file").textContent = file.name;
  const stem = file.name.split(".")[0].normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  catalog.value = stem.replace(/[^a-z0-9]+/g, "_").replace(/^[^a-z]+/, "").slice(0, 40).replace(/_$/, "") || "data";
  alert.hidden = true;
  show({ assumptions: [], questions: [], examples: [] });
  warn();
  if (!dialog.open) dialog.showModal();
}

function warn() {
  part("taken").hidden = catalog.readOnly || !dialog.dataset.catalogs.split(" ").includes(catalog.value.trim());
}

function question({ key, text, choices }, required) {
  const radio = (value) => make("input", { type: "radio", name: `answer ${key}`, value, required });
  const labels = choices.map(({ value, label }) => make("label", {}, radio(value), label));
  return make("fieldset", {}, make("legend", {}, text), ...labels);
}

function show({ name, rows, assumptions, questions, examples, loaded = false }) {
  const rest = questions.length ? " You can ask about it now, or first answer below." : "";
  part("state").className = name ? `notice ${loaded ? "good" : "warn"}` : "note";
  part("state").textContent = loaded
    ? `Loaded ${rows.toLocaleString("en")} row${rows === 1 ? "" : "s"} as ${name}.${rest}`
    : name
      ? `Nothing is loaded yet. ${questions[0].key === "replace" ? "Your earlier data is untouched." : "The file can be read in more than one way."}`
      : "IRIS reads the table, drafts its metrics, and says what it assumed. Only you can ask about it until you share it.";
  part("assumptions").hidden = !assumptions.length;
  part("assumptions").lastElementChild.replaceChildren(...assumptions.map((text) => make("li", {}, text)));
  part("questions").replaceChildren(...questions.map((each) => question(each, !loaded)));
  part("examples").hidden = !(loaded && examples.length);
  part("examples").lastElementChild.replaceChildren(...examples.map((text) => make("button", { type: "button" }, text)));
  const href = `/?${new URLSearchParams({ catalog: name })}`;
  Object.assign(part("go"), { hidden: !loaded, href, className: questions.length ? "button" : "button primary" });
  Object.assign(confirm, { hidden: loaded && !questions.length, disabled: false, textContent: name ? "Answer" : "Import" });
  catalog.readOnly = loaded;
}

/** Only for show: the import's own request tells how it ends. */
async function watch(mine, name) {
  const busy = () => mine === current && confirm.disabled;
  while (busy()) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    const told = await request(`/api/imports/progress?${new URLSearchParams({ name })}`).then((answer) => answer.json(), () => ({}));
    if (told.step && busy()) confirm.lastChild.textContent = `Reading… ${Math.round(100 * told.done)}%`;
  }
}

on("input", "#upload [name=catalog]", () => {
  // Leave to replace one catalog is no leave to replace another.
  current.answers.delete("replace");
  if (form.elements["answer replace"]) show({ assumptions: [], questions: [], examples: [] });
  warn();
});
on("submit", "#upload form", async (_, event) => {
  event.preventDefault();
  if (confirm.disabled || confirm.hidden) return;
  const mine = current;
  for (const { name, value } of form.querySelectorAll(":checked")) mine.answers.set(name.slice("answer ".length), value);
  const query = new URLSearchParams({ name: catalog.value.trim(), filename: mine.file.name });
  for (const pair of mine.answers) query.append("answer", pair.join("="));
  const label = confirm.textContent;
  confirm.disabled = alert.hidden = true;
  confirm.replaceChildren(make("span", { className: "spinner" }), "Reading…");
  watch(mine, query.get("name"));
  try {
    const told = await (await request(`/api/imports?${query}`, { method: "POST", body: mine.file })).json();
    if (mine !== current) return;
    show(told);
    warn();
    (form.querySelector("[type=radio]") ?? part("go")).focus();
  } catch (error) {
    if (mine !== current) return;
    Object.assign(alert, { textContent: error.message, hidden: false });
    Object.assign(confirm, { textContent: label, disabled: false });
  }
});
// Not in the address, where any link could make its reader ask a question.
on("click", "#upload-examples button", (button) => {
  sessionStorage.setItem("iris-ask", button.textContent);
  part("go").click();
});
