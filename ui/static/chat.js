// The chat. An event only says that a turn has changed; the server draws it again from the ledger.
import "./adding.js";
import { answering } from "./answering.js";
import "./chips.js";
import { completing } from "./completion.js";
import { fill, fragment, post, request } from "./net.js";
import { on, shortcuts } from "./page.js";
import "./saved.js";
import "./share.js";
import "./start.js";
import { offerTieOut, PAPERS } from "./tieout.js";
import { offerImport } from "./upload.js";

const RETRY_MS = 2000;
const INLINE = `@media (min-width: 44rem) {
  body { max-width: none; margin: 0; padding: 1.5rem 2.5rem; border: 0; box-shadow: none; }
}`;
const form = document.getElementById("ask");
const box = form?.elements.question;
const thread = document.getElementById("thread");
const list = document.getElementById("conversations");
const turns = (selector = "") => [...thread.querySelectorAll(`.turn${selector}`)];
let sending = false;
let attempt = {};

function complain(text) {
  Object.assign(document.getElementById("problem"), { textContent: text, hidden: !text });
}

/** In a conversation a report needs no desk around its sheet. */
function trim(frame) {
  const report = frame.contentDocument;
  if (report?.URL === "about:blank") return; // Until it has loaded, a frame is under this page's policy.
  report?.head?.append(Object.assign(report.createElement("style"), { textContent: INLINE }));
}

function settle() {
  if (form) form.elements.send.disabled = sending || turns("[data-active]").length > 0;
}

function listConversations() {
  const query = new URLSearchParams({ q: document.getElementById("find").value, current: list.dataset.current });
  return fill(list, `/conversations?${query}`);
}

/** Start a run and show its turn. After a lost answer the same request has the same key, and so makes one run. */
async function start(body) {
  if (attempt.body !== JSON.stringify(body)) {
    attempt = { body: JSON.stringify(body), key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  }
  const run = await (await post("/api/runs", body, { "Idempotency-Key": attempt.key })).json();
  // A run that follows none begins a conversation of its own.
  if (!body.follows && turns().length) return location.assign(`/chat/${run.id}`);
  if (!list.dataset.current) {
    list.dataset.current = run.id;
    history.replaceState(null, "", `/chat/${run.id}`);
  }
  thread.append(await fragment(`/runs/${run.id}/turn`));
  attempt = {};
  for (const id of ["welcome", "catalog"]) document.getElementById(id)?.remove();
  box.placeholder = "Ask a follow-up, or a new question";
  turns().at(-1).scrollIntoView();
  follow(turns().at(-1));
  listConversations();
}

/** One request at a time, and whatever goes wrong is told above the box. */
async function send(work) {
  sending = true;
  settle();
  complain("");
  try {
    await work();
  } catch (error) {
    complain(error.message);
  }
  sending = false;
  settle();
  box.focus();
}

/** A choice follows the turn that offered it. Anything else builds on the last answer. */
function ask(question, follows = (turns("[data-followable]").at(-1) ?? turns().at(-1))?.dataset.run) {
  if (!form || form.elements.send.disabled || !question.trim()) return;
  return send(async () => {
    await start({ question, catalog: form.dataset.catalog, follows });
    if (box.value === question) box.value = "";
  });
}

function runQuery(button) {
  button.closest("dialog")?.close();
  if (!form) return;
  if (form.elements.send.disabled) return complain("Wait for this answer, and then change the reading.");
  return send(() => start({ query: JSON.parse(button.dataset.query), follows: turns().at(-1).dataset.run }));
}

function take(files) {
  const [file, ...others] = files;
  if (!file || !form) return;
  complain("");
  if (!others.length && PAPERS.test(file.name)) return offerTieOut(file);
  if (![...files].some(({ name }) => /\.(ya?ml|json|docx|pptx|md)$/i.test(name))) return offerImport([...files]);
  if (others.length) return complain("Only tables can be uploaded together. Upload any other file by itself.");
  if (form.elements.send.disabled) return complain("Wait for this answer, and then upload the file again.");
  const path = `/chat/read?${new URLSearchParams({ catalog: form.dataset.catalog })}`;
  return send(async () => start(await (await request(path, { method: "POST", body: file })).json()));
}

/** Draw a turn that waits for a person again, if its run has moved on. */
async function refresh(turn) {
  const fresh = (await fragment(`/runs/${turn.dataset.run}/turn`)).firstElementChild;
  if (!turn.isConnected || fresh.dataset.events === turn.dataset.events) return;
  turn.replaceWith(fresh);
  follow(fresh);
  settle();
}

/** A wait may last for days, so it holds none of the few connections that a browser has for a server. */
async function poll() {
  for (const turn of document.hidden ? [] : turns("[data-waits]")) {
    await refresh(turn).catch((error) => {
      if (![401, 404].includes(error.status)) return;
      complain(error.message);
      delete turn.dataset.waits;
    });
  }
  setTimeout(poll, RETRY_MS);
}

function follow(turn) {
  if (!("active" in turn.dataset)) return;
  const { run } = turn.dataset;
  const events = new EventSource(`/api/runs/${run}/events`);
  let drawing = false;
  let stale = false;

  async function redraw() {
    stale = true;
    if (drawing) return;
    drawing = true;
    try {
      while (stale && "active" in turn.dataset) {
        stale = false;
        const fresh = (await fragment(`/runs/${run}/turn`)).firstElementChild;
        complain("");
        if (fresh.dataset.events === turn.dataset.events) continue;
        const focused = turn.contains(document.activeElement);
        turn.replaceWith(fresh);
        turn = fresh;
        if (focused) (turn.querySelector("textarea, [data-cancel]") ?? box)?.focus();
      }
      if (!("active" in turn.dataset)) {
        events.close();
        turn.scrollIntoView();
        settle();
      } else if (events.readyState === EventSource.CLOSED) {
        setTimeout(() => follow(turn), RETRY_MS); // The browser does not reconnect after an HTTP error.
      }
    } catch (error) {
      events.close();
      complain(error.status ? error.message : "The connection is lost. Your question goes on, and will show here.");
      if (![401, 404].includes(error.status)) setTimeout(() => follow(turn), RETRY_MS);
    }
    // Once the stream is closed, whatever follows this turn next is another call.
    drawing = events.readyState === EventSource.CLOSED;
  }

  events.onmessage = events.onerror = redraw;
}

on("submit", "#ask", (_, event) => {
  event.preventDefault();
  return ask(box.value);
});
on("keydown", "#ask textarea", (_, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  return ask(box.value);
});
on("click", "[data-ask]", (button) => ask(button.dataset.ask || button.textContent, button.dataset.follows));
on("click", "[data-query]", runQuery);
on("click", "[data-cancel]", async (button) => {
  const turn = button.closest(".turn");
  await post(`/api/runs/${turn.dataset.run}/cancel`);
  if ("waits" in turn.dataset) await refresh(turn);
});
on("click", "[data-insert]", (button) => {
  button.closest("dialog").close();
  box.value = `${box.value} ${button.dataset.insert} `.trimStart();
  box.focus();
});
on("click", "#attach", () => document.getElementById("file").click());
on("change", "#file", (input) => {
  const files = [...input.files];
  input.value = ""; // so that the same file, once mended, can be chosen again
  return take(files);
});
on("dragover", "body", (_, event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
on("drop", "body", (_, event) => {
  if (event.target.closest("#start")) return event.target.type === "file" || event.preventDefault();
  if (event.dataTransfer.files.length) event.preventDefault();
  return take(event.dataTransfer.files);
});
on("click", "#show-side", (button) => (button.ariaExpanded = button.ariaExpanded !== "true"));
on("change", "#catalog", ({ value }) => location.assign(`/?${new URLSearchParams({ catalog: value })}`));
on("input", "#find", listConversations);
on("input", "#sift", ({ value }) => {
  const words = value.toLowerCase().split(/\s+/);
  const metrics = [...document.querySelectorAll(".metric")];
  for (const metric of metrics) {
    const text = `${metric.textContent} ${metric.dataset.words}`.toLowerCase();
    metric.hidden = !words.every((word) => text.includes(word));
  }
  document.getElementById("no-metric").hidden = metrics.some((metric) => !metric.hidden);
});
shortcuts({ "/": () => box?.focus() });

thread.addEventListener("load", ({ target }) => target.matches(".paper") && trim(target), true);
thread.querySelectorAll(".paper").forEach(trim);
if (form) completing(box, form.dataset.catalog);
turns().forEach(follow);
answering(refresh);
setTimeout(poll, RETRY_MS);
turns().at(-1)?.scrollIntoView();
settle();
ask(sessionStorage.getItem("iris-ask") ?? "");
sessionStorage.removeItem("iris-ask");
