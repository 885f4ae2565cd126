// Building elements. A string always becomes a text node, so no text is ever read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined || value === null) continue;
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, ...children);
}

/** `attributes` may hold listeners (`onclick`) and custom properties (`--share`). */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces the element's content. Lists are flattened, and false and null are left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** The elements that have a `data-part`, by that name. */
export function partsOf(root) {
  const parts = root.querySelectorAll("[data-part]");
  return Object.fromEntries(Array.from(parts, (part) => [part.dataset.part, part]));
}

export function option(value, text, title) {
  return html("option", { value, title }, text);
}

/** `tone` is "good", "warn", "bad" or "neutral". */
export function badge(tone, text) {
  return html("span", { class: `badge ${tone}` }, text);
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function setAvailable(button, available) {
  button.setAttribute("aria-disabled", String(!available));
}

/** Calls `handle` for the form's button, for Enter, and for Ctrl+Enter in a text area. */
export function onSubmit(form, button, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (button.getAttribute("aria-disabled") !== "true") handle();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

/** A double click, or Enter held down, presses a button once. */
export function ignoreRepeatedPresses(root) {
  const ignore = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const onClick = (event) => event.detail === 2 && event.target.closest("button") && ignore(event);
  const onKey = (event) => {
    const isTyping = event.target.matches("textarea") && !event.ctrlKey && !event.metaKey;
    if (event.repeat && event.key === "Enter" && !isTyping) ignore(event);
  };
  root.addEventListener("click", onClick, { capture: true });
  root.addEventListener("keydown", onKey, { capture: true });
}
