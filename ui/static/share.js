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
  const given = new FormData(form);
  return change(form, (path) => post(path, { min_cell: +given.get("min_cell"), hide: given.getAll("hide") }));
});
on("click", "#share [name=unshare]", ({ form }) => change(form, (path) => request(path, { method: "DELETE" })));
