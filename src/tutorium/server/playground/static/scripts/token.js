// The dialog that asks for the bearer token.

import { partsOf } from "./dom.js";

const dialog = document.querySelector("#token");
const input = dialog.querySelector("input");

/** The token, or null if the visitor declines. Calls made meanwhile share the one dialog. */
export function askForToken({ refused }) {
  if (!dialog.open) {
    partsOf(dialog).refused.hidden = !refused;
    dialog.returnValue = "";
    dialog.showModal();
    input.select();
  }
  return new Promise((resolve) => {
    const answer = () => resolve(dialog.returnValue ? input.value.trim() : null);
    dialog.addEventListener("close", answer, { once: true });
  });
}
