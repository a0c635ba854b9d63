// Writing in a pack that waits for review.
import { fill, post, request } from "./net.js";
import { on } from "./page.js";

const RETRY_MS = 2000;
const { run, sha, active } = document.getElementById("main").dataset;
const form = document.getElementById("writing");
const picker = document.getElementById("picker");
const paper = document.querySelector(".paper");
const sections = [...document.querySelectorAll("[data-section]")];
const box = (section) => section.querySelector("textarea");
const edited = () => sections.filter((each) => box(each).value !== box(each).defaultValue);
const reread = () => sections.filter((each) => each.querySelector(":checked"));
let picking;
let saved = false;

async function awaitReport() {
  try {
    const { state } = await (await request(`/api/runs/${run}?wait=30`)).json();
    if (state !== "queued" && state !== "running") return location.reload();
    awaitReport();
  } catch (error) {
    if ([401, 404].includes(error.status)) location.reload();
    else setTimeout(awaitReport, RETRY_MS);
  }
}

function show(place) {
  const prose = [...(paper?.contentDocument?.querySelectorAll("[data-place]") ?? [])].find((each) => each.dataset.place === place);
  if (prose) paper.contentWindow.scrollBy(0, prose.closest("section").getBoundingClientRect().top - 16);
}

function offer() {
  const query = new URLSearchParams({ section: picking.dataset.section, q: picker.querySelector("input").value });
  return fill(document.getElementById("offers"), `/runs/${run}/picker?${query}`);
}

function settle() {
  form.elements.save.disabled = !edited().length && !reread().length;
}

on("input", "#writing", settle);
on("focusin", "[data-section]", (section) => show(section.dataset.place));
on("click", "[data-pick]", (button) => {
  picking = button.closest("[data-section]");
  picker.querySelector("input").value = "";
  document.getElementById("offers").replaceChildren();
  picker.showModal();
  return offer();
});
on("input", "#picker input", offer);
on("click", "[data-write]", (button) => {
  const text = box(picking);
  picker.close();
  const space = /[^\s(]$/.test(text.value.slice(0, text.selectionStart)) ? " " : "";
  text.setRangeText(space + button.dataset.write, text.selectionStart, text.selectionEnd, "end");
  text.focus();
  settle();
});
on("submit", "#writing", async (_, event) => {
  event.preventDefault();
  const commentary = Object.fromEntries(edited().map((each) => [each.dataset.section, box(each).value]));
  form.elements.save.disabled = true;
  try {
    await post(`/api/runs/${run}/commentary`, { report_sha256: sha, commentary, reread: reread().map((each) => Number(each.dataset.section)) });
    saved = true;
    sessionStorage.setItem("iris-written", [...edited(), ...reread()][0].dataset.place);
    location.reload();
  } catch (error) {
    Object.assign(document.getElementById("problem"), { textContent: error.message, hidden: false });
    settle();
  }
});
addEventListener("beforeunload", (event) => !saved && edited().length && event.preventDefault());
for (const each of sections) box(each).selectionStart = box(each).value.length;
if (active === undefined) {
  const place = sessionStorage.getItem("iris-written");
  sessionStorage.removeItem("iris-written");
  paper.addEventListener("load", () => show(place));
  show(place);
} else {
  awaitReport();
}
