// Starting a registered web from a form that the server made of its inputs. Its run begins a conversation of its own.
import { fill, post } from "./net.js";
import { on } from "./page.js";

const MAX_MB = 25;
const form = document.querySelector("#start form");
let attempt = {};

function complain(text) {
  Object.assign(form.querySelector("[role=alert]"), { textContent: text, hidden: !text });
}

async function showControls() {
  complain("");
  form.elements.confirm.disabled = true;
  const path = `/webs/${encodeURIComponent(form.elements.web.value)}/form`;
  if (!(await fill(document.getElementById("controls"), path))) return;
  form.elements.confirm.disabled = false;
  form.elements.will.focus();
}

function attachment(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ filename: file.name, base64: reader.result.split(";base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}

async function valueOf({ value, files, dataset: { kind, label } }) {
  if (kind === "file") return attachment(files[0]);
  if (kind === "files") return Promise.all([...files].map(attachment));
  if (kind === "lines") return value.split("\n").map((line) => line.trim()).filter(Boolean);
  if (kind === "integer" && !Number.isSafeInteger(Number(value))) throw new Error(`The ${label} has too many digits for this form.`);
  if (kind === "integer" || kind === "number") return Number(value);
  if (kind !== "choice" && kind !== "json") return value; // A decimal stays text, and so exact.
  try {
    return JSON.parse(value);
  } catch (error) {
    throw new Error(`The ${label} must be JSON. ${error.message}`);
  }
}

/** An empty control is left out, so that its default applies. */
async function inputsOf(controls) {
  const top = {};
  for (const control of controls.filter(({ value }) => value.trim())) {
    const path = ["inputs", ...JSON.parse(control.dataset.path)];
    const holder = path.slice(0, -1).reduce((outer, key) => (outer[key] ??= Object.create(null)), top);
    holder[path.at(-1)] = await valueOf(control);
  }
  return top.inputs ?? {};
}

on("click", "[data-open=start]", () => form.elements.will || showControls());
on("change", "#start [name=web]", showControls);
on("submit", "#start form", async (_, event) => {
  event.preventDefault();
  const { web, will, confirm } = form.elements;
  if (confirm.disabled) return;
  confirm.disabled = true;
  complain("");
  try {
    const controls = [...form.querySelectorAll("[data-path]")];
    // A browser shows no answer that comes before it has sent the whole request.
    const size = controls.flatMap(({ files }) => [...(files ?? [])]).reduce((sum, file) => sum + file.size, 0);
    if (size > MAX_MB * 2 ** 20) throw new Error(`The files are over the limit of ${MAX_MB} MB together.`);
    const body = { web: web.value, will: will.value, inputs: await inputsOf(controls) };
    // After a lost answer the same request has the same key, and so makes one run.
    if (attempt.body !== JSON.stringify(body)) {
      attempt = { body: JSON.stringify(body), key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    }
    const run = await (await post("/api/runs/with-files", body, { "Idempotency-Key": attempt.key })).json();
    location.assign(`/chat/${run.id}`);
  } catch (error) {
    complain(error.message);
    confirm.disabled = false;
    confirm.scrollIntoView({ block: "nearest" });
  }
});
