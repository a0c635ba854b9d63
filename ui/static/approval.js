// A call that waits for a reviewer.
import { deciding, overtakenBy } from "./deciding.js";
import { post } from "./net.js";
import { on, shortcuts } from "./page.js";

const DONE = { approve: "approved this call", deny: "denied this call" };

const page = document.getElementById("main").dataset;
const press = (selector) => () => document.querySelector(selector)?.click();

function recorded(run, sent) {
  if (run.approval?.sha256 === page.sha) return;
  const first = run.approvals.findLast(({ sha256 }) => sha256 === page.sha);
  if (!first) return { overtaken: true, message: `This call no longer waits, so this decision was not recorded. ${run.message ?? ""}` };
  return first.by === page.user && first.decision === sent.decision ? { stands: true } : overtakenBy(first.by, DONE[first.decision]);
}

deciding({
  route: "approval",
  bodyOf: (form) => ({ decision: form.dataset.decision, sha256: page.sha, note: form.elements.note.value }),
  recorded,
});
on("click", "#cancel", async () => {
  await post(`/api/runs/${page.run}/cancel`);
  location.reload();
});
shortcuts({ a: press("[data-open=approve]"), x: press("[data-open=deny]"), n: press("#next") });
