// teaching-env's grader, on any passage and explanation.

import { conceptGraph } from "./concept-graph.js";
import { html, onSubmit, option, partsOf, show } from "./dom.js";
import { readable } from "./draft.js";
import { findingsOn } from "./findings.js";
import { label } from "./format.js";
import { Jobs, whileBusy } from "./jobs.js";
import { recall, remember } from "./memory.js";
import { agreesTo } from "./question.js";
import { CAREFUL, FLAWED } from "./samples.js";
import { metrics, verdict, whyUnread } from "./scores.js";
import { Session } from "./session.js";

const BLANK = { source: "", response: "", subject: "" };
const NAMES = Object.keys(BLANK);

export class GradeView {
  #parts;
  #fields;
  #jobs;
  #limits;
  /** What is `typed`, what the page last `offered`, and the `graded` text with its `review`. */
  #work = recall("grade") ?? { typed: { ...BLANK }, offered: BLANK, graded: null, review: null };

  constructor(section) {
    const parts = (this.#parts = partsOf(section));
    this.#fields = parts.form.elements;
    this.#jobs = new Jobs(parts.notice);

    onSubmit(parts.form, parts.submit, () => this.#do(() => this.#grade()));
    parts.form.addEventListener("input", ({ target }) => {
      this.#work.typed[target.name] = target.value;
      this.#keep();
    });
    parts.careful.addEventListener("click", () => this.#do(() => this.#try(CAREFUL)));
    parts.flawed.addEventListener("click", () => this.#do(() => this.#try(FLAWED)));
    parts.draw.addEventListener("click", () => this.#do(() => this.#draw()));
    this.#showTyped();
    this.#showReview();
  }

  open() {
    if (!this.#limits) this.#do(() => {});
  }

  #do(job) {
    this.#jobs.add(async () => {
      this.#limits ??= await this.#load();
      await job();
    });
  }

  async #load() {
    const { subjects, limits } = await this.#jobs.server.call("GET", "web/api/choices");
    const options = subjects.map((subject) => option(subject, label(subject)));
    show(this.#fields.subject, option("", "Not given"), options);
    this.#fields.subject.value = this.#work.typed.subject;
    return limits;
  }

  async #try(sample) {
    if (await this.#offer(sample)) await this.#grade();
  }

  async #draw() {
    const session = new Session(this.#jobs.server, "explain/", (own) => own.send("POST", "reset"));
    const { passage, subject, passage_id } = (await session.start()).observation;
    session.release();
    const drawn = { source: passage, response: "", subject: subject ?? "", passage_id };
    if (await this.#offer(drawn)) this.#fields.response.focus();
  }

  /** Fills the form, if that loses none of the visitor's words or they agree. */
  async #offer(offered) {
    const work = this.#work;
    const isOwn = (name) => work.typed[name].trim() && work.typed[name] !== work.offered[name];
    const consequence = "What you have written in the two boxes will be discarded.";
    const losesWork = isOwn("source") || isOwn("response");
    if (losesWork && !(await agreesTo("Replace your text", consequence))) return false;
    Object.assign(work, { offered, typed: { ...offered }, review: null });
    this.#showTyped();
    this.#showReview();
    this.#keep();
    return true;
  }

  async #grade() {
    const [work, parts] = [this.#work, this.#parts];
    const body = { ...work.typed };
    readable(body.source, "passage", this.#limits.passage);
    readable(body.response, "explanation", this.#limits.explanation);
    work.review = null; // an old grade must not stand beside a failure
    this.#showReview();
    const ask = () => this.#jobs.server.call("POST", "web/api/review", { body });
    Object.assign(work, { review: await whileBusy(parts, "Grading…", ask), graded: body });
    this.#showReview();
    this.#keep();
    if (this.#isStale) return; // the visitor is typing
    parts.review.focus({ preventScroll: true });
    parts.review.scrollIntoView();
  }

  get #isStale() {
    const { typed, graded, review } = this.#work;
    return Boolean(review) && NAMES.some((name) => typed[name] !== graded[name]);
  }

  #keep() {
    remember("grade", this.#work);
    this.#markStale();
  }

  #markStale() {
    this.#parts.stale.hidden = !this.#isStale;
    this.#parts.review.classList.toggle("outdated", this.#isStale);
  }

  #showTyped() {
    for (const name of NAMES) this.#fields[name].value = this.#work.typed[name];
  }

  #showReview() {
    const parts = this.#parts;
    const { review, graded } = this.#work;
    parts.review.hidden = !review;
    this.#markStale();
    if (!review) return;
    const { grade } = review;
    show(parts.verdict, verdict(grade, review.pass_mark));
    show(parts.metrics, metrics(grade, review.weights));
    show(parts.findings, html("h2", {}, "Findings"), findingsOn(graded.response, grade.findings));
    show(parts.graph, conceptGraph(review.graph));
    parts.metrics.hidden = parts.graph.hidden = Boolean(whyUnread(grade));
  }
}
