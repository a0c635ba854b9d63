// Opening an upload to other users, and taking it back.
import { post, request } from "./net.js";
import { on } from "./page.js";

async function change(form, send) {
  try {
    await send(`/api/catalogs/${encodeURIComponent(form.dataset.catalog)}/share`);
    location.reload();
  } catch (error) {
    Object.assign(form.querySelector("[role=alert]"), { textContent: error.message, hidden: false });
  }
}

on("submit", "#share form", (form, event) => {
  event.preventDefault();
  // Only what the user changed is sent, so that a guess does not become their choice.
  const changed = [...form.querySelectorAll("[name=hide]")].filter((box) => box.checked !== box.defaultChecked);
  const [hide, show] = [true, false].map((to) => changed.filter((box) => box.checked === to).map((box) => box.value));
  return change(form, (path) => post(path, { min_cell: +form.elements.min_cell.value, hide, show }));
});
on("click", "#share [name=unshare]", ({ form }) => change(form, (path) => request(path, { method: "DELETE" })));
