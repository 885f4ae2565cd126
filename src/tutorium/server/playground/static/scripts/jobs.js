// Runs a view's work in order, one job at a time, and shows a failure with a way to try again.

import { html, setAvailable, show } from "./dom.js";

export class Jobs {
  #notice;
  #last = Promise.resolve();

  constructor(notice) {
    this.#notice = notice;
  }

  /** Resolves to whether the job succeeded. */
  add(job) {
    this.#last = this.#last.then(async () => {
      show(this.#notice);
      this.#notice.classList.add("waiting");
      try {
        await job();
        return true;
      } catch (error) {
        this.#report(error, job);
        return false;
      } finally {
        this.#notice.classList.remove("waiting");
      }
    });
    return this.#last;
  }

  #report(error, job) {
    const mayPass = ![413, 422].includes(error.status);
    show(
      this.#notice,
      html("p", { role: "alert" }, error.message),
      mayPass && html("button", { type: "button", onclick: () => this.add(job) }, "Try again"),
      html("button", { type: "button", onclick: () => show(this.#notice) }, "Dismiss"),
    );
  }
}

const SLOW_AFTER_MS = 8000;

/** Gives `work`'s result. Meanwhile the button is busy and `progress` says why. */
export async function whileGrading(button, progress, work) {
  setAvailable(button, false);
  show(progress, html("span", { class: "spinner" }), "Grading…");
  const explain = () => progress.append(" The first grade waits for the models to load.");
  const timer = setTimeout(explain, SLOW_AFTER_MS);
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    show(progress);
    setAvailable(button, true);
  }
}
