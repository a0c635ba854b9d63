// A saved pack's page. What the form has no field for, such as commentary or the other language's title, is kept.
import { post, request } from "./net.js";
import { on } from "./page.js";

const form = document.getElementById("pack");
const path = `/api/packs/${form.dataset.id}`;
const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
const { language } = JSON.parse(form.dataset.given);
const field = (holder, name) => holder.querySelector(`[name=${name}]`);

function titled(holder, { title }) {
  const { value, defaultValue } = field(holder, "title");
  if (value === defaultValue) return title;
  return value.trim() ? (title?.en && title.fr ? { ...title, [language]: value } : value) : null;
}

function rows(list, more) {
  return [...document.getElementById(list).children].map((row) => {
    const given = JSON.parse(row.dataset.given);
    return { ...given, ask: field(row, "ask").value, title: titled(row, given), ...more((name) => field(row, name).value) };
  });
}

function written() {
  const given = JSON.parse(form.dataset.given);
  const about = document.getElementById("about");
  return {
    ...given,
    title: titled(about, given),
    period: field(about, "period").value,
    language: field(about, "language").value,
    sections: rows("sections", (value) => ({ show: value("show") })),
    limits: rows("limits", (value) => ({ max: null, min: null, [value("side")]: value("bound"), watch: value("watch").trim() || null })),
  };
}

on("submit", "#pack", async (_, event) => {
  event.preventDefault();
  const { submitter } = event;
  const body = { pack: written(), automatic: form.elements.automatic.checked, version: Number(form.dataset.version) };
  submitter.disabled = true;
  try {
    const saved = await request(path, { method: "PATCH", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
    form.dataset.version = (await saved.json()).version;
    if (submitter.name !== "run") return location.reload();
    const run = await (await post("/api/runs", { saved_pack: form.dataset.id }, { "Idempotency-Key": key })).json();
    location.assign(`/runs/${run.id}/write`);
  } catch (error) {
    Object.assign(document.getElementById("problem"), { textContent: error.message, hidden: false }).scrollIntoView({ block: "center" });
    submitter.disabled = false;
  }
});
on("click", "[data-more]", (button) => {
  const holder = button.closest("fieldset");
  holder.querySelector("ol").append(holder.querySelector("template").content.cloneNode(true));
  holder.querySelector("li:last-child input").focus();
});
on("click", "[data-drop]", (button) => button.closest("li").remove());
on("click", "[data-move]", (button) => {
  const row = button.closest("li");
  if (button.dataset.move === "1") row.nextElementSibling?.after(row);
  else row.previousElementSibling?.before(row);
  button.focus();
});
on("click", "#remove", async () => {
  await request(path, { method: "DELETE" });
  location.assign("/packs");
});
// Going back must not show a form that belongs to an earlier version, or a request that has been spent.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
