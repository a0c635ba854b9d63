// Importing files. The server keeps nothing of an order that it has not loaded, so each try sends them all again.
import { answersIn, make, question, showLoaded } from "./interview.js";
import { request } from "./net.js";
import { on } from "./page.js";

const POLL_MS = 700;
const part = (name) => document.getElementById(`upload-${name}`);
const dialog = document.getElementById("upload");
const form = dialog.querySelector("form");
const { catalog, confirm, how } = form.elements;
const alert = form.querySelector("[role=alert]");
let current;

/** `to` is the catalog that they are for, and `way` whether they are to be added to it or to replace it. */
export function offerImport(files, to, way) {
  current = { files, answers: new Map() };
  form.reset();
  part("file").textContent = files[1] ? `${files.length} files` : files[0].name;
  Object.assign(part("files"), { textContent: files.map(({ name }) => name).join(", "), hidden: !files[1] });
  catalog.value = to ?? nameFor(files.reduce((most, file) => (file.size > most.size ? file : most)));
  catalog.readOnly = Boolean(to);
  if (way) how.value = way;
  alert.hidden = part("more").hidden = true;
  show([]);
  if (!dialog.open) dialog.showModal();
}

/** Without its date, so that next month's file finds the same catalog. */
function nameFor(file) {
  const stem = file.name.split(".")[0].normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  return stem.split(/[^a-z0-9]+/).filter((word) => /[a-z]/.test(word)).join("_").slice(0, 40).replace(/_$/, "") || "data";
}

function show(questions) {
  const among = (names) => names.split(" ").includes(catalog.value.trim() || "?");
  const own = among(dialog.dataset.own);
  part("taken").hidden = own || !among(dialog.dataset.catalogs);
  part("how").hidden = part("how").disabled = !own;
  part("state").className = questions.length ? "notice warn" : "note";
  part("state").textContent = questions.length
    ? `Nothing is loaded yet.${own ? " Your earlier data is untouched." : ""}`
    : own
      ? "All the files are loaded, or none."
      : "IRIS reads the files, and shows you what it understood. Only you can ask about them until you share the catalog.";
  part("questions").replaceChildren(...questions.map((each) => question(each, true)));
  Object.assign(confirm, { disabled: false, textContent: questions.length ? "Answer" : "Import" });
}

/** Only for show: the import's own request tells how it ends. */
async function watch(mine, name) {
  const busy = () => mine === current && confirm.disabled;
  while (busy()) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    if (!busy()) return;
    const told = await request(`/api/imports/progress?${new URLSearchParams({ name })}`).then((answer) => answer.json(), () => ({}));
    if (told.step && busy()) confirm.lastChild.textContent = `Reading… ${Math.round(100 * told.done)}%`;
  }
}

// Leave to replace some rows is no leave to replace others, so another destination is asked about anew.
on("input", "#upload :is([name=catalog], [name=how])", () => {
  current = { files: current.files, answers: new Map() };
  show([]);
});
on("submit", "#upload form", async (_, event) => {
  event.preventDefault();
  if (confirm.disabled) return;
  const mine = current;
  const answers = new Map([...mine.answers, ...answersIn(form)]);
  const append = !part("how").disabled && how.value === "append";
  const query = new URLSearchParams({ name: catalog.value.trim(), append });
  for (const pair of answers) query.append("answer", pair.join("="));
  const body = new FormData();
  for (const file of mine.files) body.append("file", file);
  const label = confirm.textContent;
  confirm.disabled = alert.hidden = true;
  confirm.replaceChildren(make("span", { className: "spinner" }), "Reading…");
  watch(mine, query.get("name"));
  try {
    const told = await (await request(`/api/imports?${query}`, { method: "POST", body })).json();
    const rows = `${told.rows.toLocaleString("en")} row${told.rows === 1 ? "" : "s"}`;
    if (told.loaded) return showLoaded(told, append ? `Added ${rows} to ${told.name}.` : `Loaded ${rows} as ${told.name}.`);
    if (mine !== current) return;
    mine.answers = answers;
    form.elements.more.value = "";
    show(told.questions);
    part("questions").querySelector("input")?.focus();
  } catch (error) {
    if (mine !== current) return;
    Object.assign(alert, { textContent: error.message, hidden: false });
    Object.assign(confirm, { textContent: label, disabled: false });
  }
  part("more").hidden = false;
});
