// The glossary's saved names. They are listed anew each time that it opens, since any turn may have changed them.
import { fill, post } from "./net.js";
import { on } from "./page.js";

const list = document.getElementById("saved");
const path = list && `/catalogs/${encodeURIComponent(list.dataset.catalog)}`;

on("click", "[data-open=metrics]", () => fill(list, `${path}/saved`));
on("click", "#saved [data-deed]", async (button) => {
  const { name, sha256 } = button.closest(".metric").dataset;
  let problem = "";
  try {
    await post(`/api${path}/definitions/${button.dataset.deed}`, { name, sha256 });
  } catch (error) {
    problem = error.message;
  }
  await fill(list, `${path}/saved`);
  Object.assign(list.querySelector("[role=alert]"), { textContent: problem, hidden: !problem });
  document.getElementById("sift").focus();
});
