// The dialogs in which a reviewer decides. What they sent is recorded once, even if its answer is lost.
import { post, request } from "./net.js";
import { on } from "./page.js";

const page = document.getElementById("main").dataset;

/** The browser takes a space for an answer. */
function filledIn(form) {
  const blank = [...form.querySelectorAll("[required]:not([readonly])")].find(({ value }) => !/[^\p{Z}\p{C}\p{M}]/u.test(value));
  if (!blank) return true;
  blank.value = "";
  return form.reportValidity();
}

/** What came of a decision whose answer was lost or was no: it `stands`, it was `overtaken`, or it can be sent again. */
async function fate(sent, error, recorded) {
  const unknown = !error.status || error.status >= 500;
  if (!unknown && error.status !== 409) return { message: error.message };
  const run = await request(`/api/runs/${page.run}`).then((response) => response.json()).catch(() => null);
  if (!run) return { message: "IRIS cannot be reached, so it is not known whether this was recorded. Try again: it is never recorded twice." };
  return recorded(run, sent) ?? { message: error.message };
}

export function overtakenBy(by, deed) {
  const mine = by === page.user;
  return { overtaken: true, message: `${mine ? "You" : by} ${deed} ${mine ? "already" : "while you were reading it"}, so this decision was not recorded.` };
}

/** `recorded` gives the fate of what was sent, where the run tells it. `place` is where the page then comes back to. */
export function deciding({ route, bodyOf, recorded, place = () => location.pathname }) {
  on("submit", "[data-decision]", async (form, event) => {
    event.preventDefault();
    const { confirm } = form.elements;
    if (confirm.disabled || !filledIn(form)) return;
    confirm.disabled = true;
    const sent = bodyOf(form);
    const sending = post(`/api/runs/${page.run}/${route}`, sent);
    const { stands, overtaken = false, message } = await sending.then(() => ({ stands: true }), (error) => fate(sent, error, recorded));
    if (stands) {
      history.replaceState(null, "", place(form));
      return location.reload();
    }
    Object.assign(form.querySelector("[role=alert]"), { textContent: message, hidden: false });
    confirm.disabled = confirm.hidden = overtaken;
    form.querySelector("a.primary").hidden = !overtaken;
  });
  on("keydown", "[data-decision]", (form, event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}
