// Completing a question as it is typed. Focus stays in the box, and Enter sends unless a completion has been chosen.
import { post } from "./net.js";

const PAUSE_MS = 120;
const MOVES = { ArrowDown: 1, ArrowUp: -1 };
const SHOWN_HEAD = 40;

export function completing(box, catalog) {
  const list = document.getElementById("completions");
  const status = document.getElementById("completions-status");
  const chosen = () => list.querySelector("[aria-selected=true]");
  let timer;
  let asked = 0;

  function close() {
    clearTimeout(timer);
    asked += 1;
    show([]);
  }

  function option(text, index) {
    const item = Object.assign(document.createElement("li"), { id: `completion-${index}`, role: "option", ariaSelected: false });
    let same = 0;
    while (same < box.value.length && text[same]?.toLowerCase() === box.value[same].toLowerCase()) same += 1;
    const head = same > SHOWN_HEAD ? `…${text.slice(same - SHOWN_HEAD, same)}` : text.slice(0, same);
    item.append(head, Object.assign(document.createElement("b"), { textContent: text.slice(same) }));
    item.dataset.text = text;
    return item;
  }

  function show(texts) {
    list.replaceChildren(...texts.map(option));
    list.hidden = !texts.length;
    box.removeAttribute("aria-activedescendant");
    status.textContent = texts.length ? `Completions: ${texts.length}. Use the arrow keys to choose one.` : "";
  }

  async function suggest() {
    const mine = asked;
    const path = `/api/catalogs/${encodeURIComponent(catalog)}/completions`;
    // Completion is a convenience, and its failure is no reason to interrupt someone who is typing.
    const reply = await post(path, { text: box.value }).then((response) => response.json()).catch(() => ({}));
    if (mine === asked) show(reply.completions ?? []);
  }

  function typed() {
    clearTimeout(timer);
    asked += 1;
    choose(null);
    if (box.value.trim() && box.selectionEnd === box.value.length) timer = setTimeout(suggest, PAUSE_MS);
    else close();
  }

  function choose(item) {
    for (const each of list.children) each.ariaSelected = each === item;
    if (item) box.setAttribute("aria-activedescendant", item.id);
    else box.removeAttribute("aria-activedescendant");
    item?.scrollIntoView({ block: "nearest" });
  }

  function take(item) {
    box.value = `${item.dataset.text} `;
    close();
    typed();
  }

  box.addEventListener("input", typed);
  box.addEventListener("blur", close);
  box.form.addEventListener("submit", close);
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key in MOVES && !list.hidden) {
      const stops = [null, ...list.children];
      choose(stops.at((stops.indexOf(chosen()) + MOVES[event.key]) % stops.length));
    } else if (["Enter", "Tab"].includes(event.key) && chosen()) {
      take(chosen());
    } else {
      if (["Enter", "Escape"].includes(event.key)) close();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // which would take the focus
  list.addEventListener("click", ({ target }) => target.closest("li") && take(target.closest("li")));
}
