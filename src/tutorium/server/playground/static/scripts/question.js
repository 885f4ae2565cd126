// The dialog that asks before work is discarded.

import { partsOf, show } from "./dom.js";

const dialog = document.querySelector("#question");

/** Resolves to whether the visitor chose `action`, and not to keep their work. */
export function agreesTo(action, consequence) {
  const parts = partsOf(dialog);
  show(parts.title, `${action}?`);
  show(parts.consequence, consequence);
  show(parts.agree, action);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
