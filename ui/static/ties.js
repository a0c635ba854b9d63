// A person's word on an untied number. The tie-out then goes again, and the page comes back to that number.
import { post } from "./net.js";
import { on } from "./page.js";

on("submit", "[data-tie]", async (form, event) => {
  event.preventDefault();
  const { run, sha } = document.getElementById("main").dataset;
  const holder = form.parentElement;
  const [button, input] = [form.querySelector("button"), form.querySelector("input")];
  if (button.disabled) return;
  button.disabled = true;
  const said = input ? { [input.name]: input.value } : { forget: true };
  try {
    await post(`/api/runs/${run}/ties`, { report_sha256: sha, ties: [{ number: holder.dataset.id, ...said }] });
    history.replaceState(null, "", `#${holder.dataset.id}`);
    location.reload();
  } catch (error) {
    Object.assign(holder.querySelector("[role=alert]"), { textContent: error.message, hidden: false });
    button.disabled = false;
  }
});
