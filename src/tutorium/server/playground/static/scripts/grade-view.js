// teaching-env's grader, on any passage and explanation.

import { call } from "./api.js";
import { conceptGraph } from "./concept-graph.js";
import { html, onSubmit, option, partsOf, show } from "./dom.js";
import { findingsOn } from "./findings.js";
import { label } from "./format.js";
import { Jobs, whileGrading } from "./jobs.js";
import { CAREFUL, FLAWED } from "./samples.js";
import { metrics, verdict } from "./scores.js";
import { Session } from "./session.js";

export class GradeView {
  #parts;
  #fields;
  #jobs;

  constructor(section) {
    const parts = (this.#parts = partsOf(section));
    this.#fields = parts.form.elements;
    this.#jobs = new Jobs(parts.notice);

    onSubmit(parts.form, parts.submit, () => this.#jobs.add(() => this.#grade()));
    parts.form.addEventListener("input", () => this.#markStale());
    parts.careful.addEventListener("click", () => this.#jobs.add(() => this.#try(CAREFUL)));
    parts.flawed.addEventListener("click", () => this.#jobs.add(() => this.#try(FLAWED)));
    parts.draw.addEventListener("click", () => this.#jobs.add(() => this.#draw()));
    this.#jobs.add(() => this.#load());
  }

  async #load() {
    const { subjects } = await call("GET", "web/api/choices");
    const options = subjects.map((subject) => option(subject, label(subject)));
    show(this.#fields.subject, option("", "Not given"), options);
  }

  #fill(values) {
    for (const [name, value] of Object.entries(values)) this.#fields[name].value = value;
    this.#parts.review.hidden = true;
    show(this.#parts.progress);
  }

  async #try(sample) {
    this.#fill(sample);
    await this.#grade();
  }

  async #draw() {
    const session = new Session("explain/", {});
    const { passage, subject } = (await session.start()).observation;
    this.#fill({ source: passage, response: "", subject: subject ?? "" });
    this.#fields.response.focus();
    await session.release();
  }

  #markStale() {
    const { review, progress } = this.#parts;
    if (!review.hidden && !progress.hasChildNodes()) show(progress, "Changed since it was graded.");
  }

  async #grade() {
    const parts = this.#parts;
    const [source, response, subject] = ["source", "response", "subject"].map(
      (name) => this.#fields[name].value,
    );
    parts.review.hidden = true; // an old grade must not stand beside a failure
    const review = await whileGrading(parts.submit, parts.progress, () =>
      call("POST", "web/api/review", { body: { source, response, subject } }),
    );
    show(parts.verdict, verdict(review.grade, review.pass_mark));
    show(parts.metrics, metrics(review.grade, review.weights));
    show(parts.findings, html("h2", {}, "Findings"), findingsOn(response, review.grade.findings));
    show(parts.graph, conceptGraph(review.graph));
    parts.review.hidden = false;
    parts.review.focus({ preventScroll: true });
    parts.review.scrollIntoView();
  }
}
