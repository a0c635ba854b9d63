// A report beside its evidence. No script runs in the report's frame: this page listens to it from outside.
import { deciding, overtakenBy } from "./deciding.js";
import { fill, request } from "./net.js";
import { on, shortcuts, showTab } from "./page.js";
import "./ties.js";

const FIGURES = `.cited, a.tick, [data-figure], #figures tr[id], td.n[data-column], [data-total], [data-metric],
  .n[data-fact], .n [data-fact], text[data-fact], [data-limit] [data-is]:not(.status),
  [data-line]:not([data-line=rest]) [data-is]:not([data-is^=weight])`;
const MARKING = `
  :is(${FIGURES}) { cursor: pointer; }
  :is(${FIGURES}):not(a, .iris-chosen):hover { background: #e4edfb; }
  .iris-chosen { background: #ffe9a3 !important; border-radius: 2px; }`;
const RETRY_MS = 3000;
const DONE = { publish: "published this report", revise: "sent this report back", refuse: "refused this report" };

const byId = (id) => document.getElementById(id);
const page = byId("main").dataset;
const frame = document.querySelector(".paper");
const inReport = (selector) => frame?.contentDocument?.querySelector(selector);
const press = (selector) => () => document.querySelector(selector)?.click();
const keys = {
  p: press("[data-open=publish]"),
  r: press("[data-open=revise]"),
  x: press("[data-open=refuse]"),
  n: press("#next"),
  c: press("#side-commentary-tab"),
};

function mark(element, scroll) {
  inReport(".iris-chosen")?.classList.remove("iris-chosen");
  element?.classList.add("iris-chosen");
  if (scroll) element?.scrollIntoView({ block: "center" });
}

function showProof(shown) {
  byId("figures").hidden = shown;
  byId("proof").hidden = byId("back").hidden = !shown;
}

function prove(query, path = `proof/${page.sha}?${new URLSearchParams(query)}`) {
  showTab(byId("side-evidence-tab"));
  showProof(true);
  byId("side-evidence").scrollTop = 0;
  byId("side-evidence-tab").scrollIntoView({ block: "nearest" });
  return fill(byId("proof"), `/runs/${page.run}/${path}`);
}

/** Of a tie-out. `at` counts from 0. */
function showNumber(at, scroll) {
  if (scroll) mark(inReport(`#at-N${+at + 1}`), true);
  return prove({}, `number/${page.sha}/${+at}`);
}

/** What the server needs to tell which figure an element shows. */
function spotOf(element) {
  const { figure = element.id, column, row, total, metric, part, fact, is } = (element.querySelector("[data-figure]") ?? element).dataset;
  if (figure) return { figure };
  const line = element.closest("[data-line], [data-limit]")?.dataset ?? {};
  const spot = {
    metric: column ?? total ?? metric,
    place: row ?? (total ? "total" : "key"),
    section: element.closest("article[data-part]")?.dataset.part,
    part: part ?? line.of,
    key: line.key,
    limit: line.limit,
    aspect: is,
    fact,
  };
  return Object.entries(spot).filter(([, value]) => value !== undefined);
}

function listen() {
  const report = frame.contentDocument;
  if (!report?.head || report.URL === "about:blank") return;
  report.head.append(Object.assign(report.createElement("style"), { textContent: MARKING }));
  shortcuts(keys, report);
  report.addEventListener("click", (event) => {
    const target = event.target.closest(".cited") ?? event.target.closest(FIGURES);
    if (!target) return;
    event.preventDefault();
    mark(target);
    if ("number" in target.dataset) showNumber(target.dataset.number, !target.id);
    else prove(spotOf(target));
  });
  const tied = /^#N(\d+)$/.exec(location.hash);
  if (tied) showNumber(tied[1] - 1, true);
}

/** Of the button that opened the remark: its place, and the text around it. */
let remarked;

function openRemark({ dataset }) {
  remarked = dataset;
  const removes = "removes" in dataset;
  const { remark, confirm } = byId("remark").firstElementChild.elements;
  Object.assign(remark, { value: dataset.text, readOnly: removes });
  confirm.textContent = removes ? "Remove" : "Save";
  byId("remark-title").textContent = dataset.remark;
  byId("remark-place").textContent = dataset.where;
  byId("remark-help").hidden = removes;
  byId("remark").showModal();
}

function remarkOf(form) {
  const { place, before, after } = remarked;
  const words = "removes" in remarked ? "" : form.elements.remark.value;
  return { decision: "revise", report_sha256: page.sha, place, text: before + words + after };
}

function decisionOf(form) {
  const { note, place, text } = form.elements;
  const reworded = place?.value && text.value !== text.defaultValue;
  const waivers = [...form.querySelectorAll("[data-waives]")];
  const refresh = form.dataset.decision === "refresh";
  return {
    decision: refresh ? "revise" : form.dataset.decision,
    refresh,
    report_sha256: page.sha,
    note: note.value,
    waivers: waivers.map(({ dataset, value }) => ({ finding: +dataset.waives, reason: value })),
    place: place?.value || null,
    text: reworded ? text.value : null,
  };
}

function recorded(run, sent) {
  const first = run.decisions[page.decisions];
  if (!first) return;
  const alike = (key) => (first[key] ?? "").trim() === (sent[key] ?? "").trim();
  // Whatever its note, a second publication or refusal of one's own has nothing left to do.
  const same = alike("decision") && (sent.decision !== "revise" || (alike("note") && alike("text")));
  return first.by === page.user && same ? { stands: true } : overtakenBy(first.by, DONE[first.decision]);
}

async function awaitReport() {
  try {
    const run = await (await request(`/api/runs/${page.run}?wait=50`)).json();
    if (["queued", "running"].includes(run.state)) awaitReport();
    else location.reload();
  } catch (error) {
    if ([401, 404].includes(error.status)) location.reload();
    else setTimeout(awaitReport, RETRY_MS);
  }
}

const remarks = (form) => form.dataset.decision === "remark";
deciding({
  route: "decision",
  bodyOf: (form) => (remarks(form) ? remarkOf(form) : decisionOf(form)),
  recorded,
  // The page comes back to the passage, once the report has been checked again.
  place: (form) => (remarks(form) ? `#${remarked.place}` : location.pathname),
});
on("change", "[name=place]", (place) => {
  const { text, note } = place.form.elements;
  text.value = text.defaultValue = place.selectedOptions[0].dataset.text ?? "";
  text.parentElement.hidden = !place.value;
  note.required = true;
});
on("input", "[name=text]", (text) => (text.form.elements.note.required = text.value === text.defaultValue));
on("click", "[data-remark]", openRemark);
on("click", ".figure, [data-proof]", ({ dataset }) => {
  const figure = dataset.figure ?? dataset.proof;
  const link = inReport(`[data-figure="${CSS.escape(figure)}"]`);
  mark(link?.closest(".cited") ?? link, true);
  prove({ figure });
  byId("back").firstElementChild.focus();
});
on("click", ".listed-number", ({ dataset }) => {
  showNumber(dataset.number, true);
  byId("back").firstElementChild.focus();
});
on("click", "#back button", () => {
  showProof(false);
  document.querySelector(".figure, .listed-number")?.focus();
});
on("click", "[data-show]", ({ dataset }) => mark(inReport(`[data-place="${CSS.escape(dataset.show)}"]`), true));
shortcuts(keys);

frame?.addEventListener("load", listen);
if (frame?.contentDocument?.readyState === "complete") listen();
if ("active" in page) awaitReport();
const returning = document.querySelector(`[data-passage="${CSS.escape(location.hash.slice(1))}"]`);
if (returning) showTab(byId("side-commentary-tab")).then(() => returning.lastElementChild.scrollIntoView({ block: "center" }));
else if (document.querySelector(".finding .bad")) showTab(byId("side-findings-tab"));
