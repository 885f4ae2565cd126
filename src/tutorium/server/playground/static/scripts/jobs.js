// Runs a view's work in order, one job at a time, and says when it is slow or has failed.

import { Server } from "./api.js";
import { html, setAvailable, show } from "./dom.js";

const REFUSALS = [413, 422];

export class Jobs {
  server = new Server((slow) => this.#showDelay(slow));
  #notice;
  #onFailure;
  #last = Promise.resolve();
  #failures = 0;

  constructor(notice, onFailure = () => {}) {
    this.#notice = notice;
    this.#onFailure = onFailure;
  }

  /** Resolves to whether the job succeeded. A failure drops the jobs that wait behind it. */
  add(job, retry = () => this.add(job)) {
    const failures = this.#failures;
    this.#last = this.#last.then(() => failures === this.#failures && this.#do(job, retry));
    return this.#last;
  }

  /** `remedy` is a button's `{name, act}`. */
  tell(message, remedy) {
    const dismiss = { name: "Dismiss", act: () => show(this.#notice) };
    show(this.#notice, html("p", { role: "alert" }, message), [remedy, dismiss].map(button));
  }

  async #do(job, retry) {
    show(this.#notice);
    this.#notice.classList.add("waiting");
    try {
      await job();
      return true;
    } catch (error) {
      this.#failures += 1;
      this.#onFailure();
      const again = !REFUSALS.includes(error.status) && { name: "Try again", act: retry };
      this.tell(error.message, error.remedy ?? again);
      return false;
    } finally {
      this.#notice.classList.remove("waiting");
    }
  }

  #showDelay(slow) {
    const message = "The server is slow to answer. It may be busy, or loading its models.";
    const stop = { name: "Stop waiting", act: () => this.server.stopWaiting() };
    show(this.#notice, slow && [html("p", { role: "alert" }, message), button(stop)]);
  }
}

function button(remedy) {
  return remedy && html("button", { type: "button", onclick: () => remedy.act() }, remedy.name);
}

/** Gives `work`'s result. Meanwhile `submit` is unavailable and `progress` shows `activity`. */
export async function whileBusy({ submit, progress }, activity, work) {
  setAvailable(submit, false);
  show(progress, html("span", { class: "spinner" }), activity);
  try {
    return await work();
  } finally {
    show(progress);
    setAvailable(submit, true);
  }
}
