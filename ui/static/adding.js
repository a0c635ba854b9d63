// "Add to pack", above an answer.
import { fill, post } from "./net.js";
import { on } from "./page.js";

const dialog = document.getElementById("adding");

on("click", "[data-add-to-pack]", async (button) => {
  await fill(dialog, `/runs/${button.dataset.addToPack}/adding`);
  dialog.showModal();
});
on("change", "#adding select", ({ form, value }) => {
  form.elements.title.required = !value;
  form.elements.title.parentElement.hidden = Boolean(value);
});
on("submit", "#adding form", async (form, event) => {
  event.preventDefault();
  const { to, title, add } = form.elements;
  const tell = (tone, textContent) =>
    Object.assign(form.querySelector(".notice"), { className: `notice ${tone}`, textContent, hidden: false });
  add.disabled = true;
  try {
    const saved = await (await post(`/api/runs/${form.dataset.run}/pack`, to.value ? { to: to.value } : { title: title.value })).json();
    const added = saved.added.map((ask) => `“${ask}”`).join(", ");
    tell("good", added ? `${saved.title} now asks ${added}, for ${saved.period}.` : `${saved.title} asks this already.`);
    add.hidden = true;
    Object.assign(form.querySelector("a"), { href: `/packs/${saved.id}`, hidden: false }).focus();
  } catch (error) {
    tell("bad", error.message);
    add.disabled = false;
  }
});
