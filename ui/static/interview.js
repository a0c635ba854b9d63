// An import's questions, and what it told. The upload dialog and the page for the data share them.

const TOLD = "iris-import";

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function question({ key, text, choices }, required) {
  const name = `answer ${key}`;
  // A file's date can be any day, and its choices are only likely ones.
  const open = /^as_of(@|$)/.test(key);
  const radio = (value) => make("input", { type: "radio", name, value, required: required && !open });
  const labels = choices.map(({ value, label }) => make("label", {}, radio(value), label));
  if (open) labels.push(make("label", {}, "Another day", make("input", { type: "date", name })));
  return make("fieldset", { className: "question" }, make("legend", {}, text), ...labels);
}

/** As pairs of a key and a value: those of the questions, and then those typed as KEY=VALUE. */
export function answersIn(element) {
  const given = [...element.querySelectorAll("[name^='answer ']")].filter((each) => (each.type === "radio" ? each.checked : each.value));
  const typed = (element.querySelector("[name=more]")?.value ?? "").split("\n").filter((line) => line.trim()).map((line) => line.split("="));
  return [
    ...given.map(({ name, value }) => [name.slice("answer ".length), value]),
    ...typed.map(([key, ...value]) => [key.trim(), value.join("=").trim()]),
  ];
}

/** Go to the page for the data, which says once what the import told. */
export function showLoaded(result, headline) {
  sessionStorage.setItem(TOLD, JSON.stringify({ ...result, headline }));
  scrollTo(0, 0);
  location.assign(`/data/${encodeURIComponent(result.name)}`);
}

export function takeLoaded(name) {
  const result = JSON.parse(sessionStorage.getItem(TOLD));
  sessionStorage.removeItem(TOLD);
  return result?.name === name ? result : null;
}
