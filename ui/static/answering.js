// The requester's answer to a web's question.
import { post } from "./net.js";
import { on } from "./page.js";

let attempt = {};

/** A run that ended on its question starts again. After a lost answer the same one has the same key, and so makes one run. */
async function startAgain(body) {
  if (attempt.body !== JSON.stringify(body)) {
    attempt = { body: JSON.stringify(body), key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  }
  await post("/api/runs", body, { "Idempotency-Key": attempt.key });
  location.reload();
}

/** `refresh` draws a turn again, if its run has moved on. */
export function answering(refresh) {
  async function send(form, answer) {
    const { confirm } = form.elements;
    if (confirm.disabled) return;
    confirm.disabled = true;
    const turn = form.closest(".turn");
    const sha256 = form.dataset.answer;
    try {
      // The hash keeps an answer that is sent again from being taken for that to the next question.
      if (sha256) await post(`/api/runs/${turn.dataset.run}/answer`, { answer, sha256 });
      else await startAgain({ question: answer, follows: turn.dataset.run });
    } catch (error) {
      Object.assign(form.querySelector("[role=alert]"), { textContent: error.message, hidden: false });
      confirm.disabled = false;
    }
    if (sha256) await refresh(turn);
  }

  on("submit", "[data-answer]", (form, event) => {
    event.preventDefault();
    return send(form, form.elements.answer.value);
  });
  on("keydown", "[data-answer] textarea", ({ form }, event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  on("click", "[data-choice]", ({ form, dataset }) => send(form, dataset.choice));
}
