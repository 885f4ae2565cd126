// A share from 0 to 1, drawn as a bar.

import { html } from "./dom.js";

/** Without a `share`, it takes the `--share` of the element around it. */
export function bar(share) {
  return html("span", { class: "bar", "--share": share, "aria-hidden": "true" });
}

export function meter(name, share, text, tone = "") {
  return html(
    "div",
    { class: `meter ${tone}` },
    html("span", {}, name),
    html("b", {}, text),
    bar(share),
  );
}
