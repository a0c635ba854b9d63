// Sending a paper to be tied out. Its run begins a conversation of its own.
import { request } from "./net.js";
import { on } from "./page.js";
import { offerImport } from "./upload.js";

/** With those that the server refuses, since it says what to save them as. */
export const PAPERS = /\.(do[ct][xm]?|pp[ts][xm]?|md|markdown|txt|rtf|od[tp]|pdf)$/i;
const MAX_MB = 25;
const dialog = document.getElementById("tieout");
const form = dialog?.querySelector("form");
let current;

function complain(text) {
  Object.assign(form.querySelector("[role=alert]"), { textContent: text, hidden: !text });
}

export function offerTieOut(file) {
  current = { file, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  document.getElementById("tieout-file").textContent = file.name;
  form.elements.table.hidden = !/\.txt$/i.test(file.name);
  // A browser shows no answer that comes before it has sent the whole file.
  form.elements.confirm.disabled = file.size > MAX_MB * 2 ** 20;
  complain(form.elements.confirm.disabled ? `This file is over the limit of ${MAX_MB} MB. Compress its pictures, or split it.` : "");
  if (!dialog.open) dialog.showModal();
}

on("submit", "#tieout form", async (_, event) => {
  event.preventDefault();
  const { catalog, period, confirm } = form.elements;
  if (confirm.disabled) return;
  confirm.disabled = true;
  complain("");
  // With no period it can only be an export, which names its own catalog.
  const query = new URLSearchParams({ filename: current.file.name, catalog: period.value.trim() && catalog.value, period: period.value });
  // After a lost answer the same request has the same key, and so makes one run.
  const key = `${current.key} ${new URLSearchParams({ c: catalog.value, p: period.value })}`.slice(0, 255);
  try {
    const sent = await request(`/api/tieouts?${query}`, { method: "POST", body: current.file, headers: { "Idempotency-Key": key } });
    location.assign(`/chat/${(await sent.json()).id}`);
  } catch (error) {
    complain(error.message);
    confirm.disabled = false;
  }
});
on("click", "#tieout [name=table]", () => {
  dialog.close();
  offerImport([current.file]);
});
