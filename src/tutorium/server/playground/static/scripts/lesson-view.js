// lesson-env: in each turn the visitor chooses a topic, then explains its passage.

import { Chart } from "./chart.js";
import { Chooser } from "./chooser.js";
import { Classroom } from "./classroom.js";
import { html, onSubmit, partsOf, show } from "./dom.js";
import { Draft, refusal } from "./draft.js";
import { findingsOn } from "./findings.js";
import { label, percent, points, words } from "./format.js";
import { whileBusy } from "./jobs.js";
import { basis, whyUnread } from "./scores.js";
import { describeStep, showOutcome, showVitals } from "./student.js";

// The student's feedback ends with the start of some findings, which are shown whole below it.
const QUOTED_CHARACTERS = 60;

export class LessonView {
  #parts;
  #room;
  #chart;
  #chooser;
  #draft;

  constructor(section) {
    const parts = (this.#parts = partsOf(section));
    const view = { onMeet: () => this.#meet(), onChange: () => this.#show() };
    const room = (this.#room = new Classroom(section, { mount: "lesson/" }, view));
    this.#chart = new Chart(parts.chart, parts.legend);
    this.#chooser = new Chooser(parts, room);
    this.#draft = new Draft(parts.explain.elements.explanation, room);
    onSubmit(parts.choose, parts.pick, () => this.#take("action", () => this.#choose()));
    onSubmit(parts.explain, parts.submit, () => this.#take("explanation", () => this.#explain()));
  }

  open(query) {
    this.#room.open(query);
  }

  #meet() {
    this.#chooser.meet(topicsOf(this.#room.record.outline.opening), { bySubject: false });
    this.#draft.write();
    this.#showTurns();
  }

  /** Takes a step of that `kind`, if one is still due when its turn comes. */
  #take(kind, step) {
    const room = this.#room;
    room.do(() => room.run.log.observation.expects === kind && step());
  }

  async #choose() {
    await this.#room.run.move("step", { action: this.#chooser.action });
    this.#show();
    this.#parts.reading.focus();
  }

  async #explain() {
    const explanation = this.#draft.read();
    const send = () => this.#room.run.move("step", { action: { explanation } }, requireRead);
    const step = await whileBusy(this.#parts, "Grading…", send);
    // The next turn has another passage, so later words stay with this one.
    step.unsent = this.#draft.since(explanation);
    this.#draft.write("");
    this.#showTurns();
    this.#show();
    this.#parts.feedback.focus();
  }

  #showTurns() {
    const { feedback, earlier } = this.#parts;
    const turns = this.#room.run.log.steps.filter((step) => step.info.grade);
    const title = (place) => `Turn ${place + 1}: ${label(turns[place].action.topic)}`;
    const folded = (turn, place) =>
      html("details", { class: "card" }, html("summary", {}, title(place)), turnReport(turn));
    show(earlier, turns.slice(0, -1).map(folded).reverse());
    feedback.hidden = turns.length === 0;
    if (feedback.hidden) return;
    show(feedback, html("h2", {}, title(turns.length - 1)), turnReport(turns.at(-1)));
  }

  #show() {
    const parts = this.#parts;
    const { run, target } = this.#room;
    const { observation, steps, scores, done } = run.log;
    const { expects, max_turns: budget } = observation;
    const taught = expects !== "explanation" && steps.at(-1);

    this.#chooser.map.update(observation, taught, { enabled: expects === "action" });
    parts.choosing.hidden = expects !== "action";
    parts.explain.hidden = expects !== "explanation";
    show(parts.listener, words(observation.student ?? ""));
    show(parts.title, observation.title);
    show(parts.passage, observation.passage);
    const news = taught && describeStep(taught);
    showOutcome(parts.outcome, { log: run.log, target, unit: "turns", news });
    showVitals(parts.vitals, observation);
    this.#chart.update([{ name: "You", colour: 0, scores, done }], { budget, target });
  }
}

function requireRead({ grade }) {
  const finding = whyUnread(grade);
  if (finding) throw refusal(`${finding.message} No turn was used.`);
}

function topicsOf({ topics, prerequisites }) {
  return topics.map((topic, place) => ({
    ...topic,
    scored: true,
    earlier: prerequisites.filter(([, later]) => later === place).map(([earlier]) => earlier),
  }));
}

function turnReport({ body, feedback, correct, info, unsent }) {
  const { findings } = info.grade;
  const quotes = (line) => (finding) => line.includes(finding.message.slice(0, QUOTED_CHARACTERS));
  const remarks = feedback.filter((line) => !findings.some(quotes(line)));
  const figure = (name, value) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  const answer =
    `The simulated student got a question ${correct ? "right" : "wrong"}. ` +
    "That is partly luck, and no verdict on your explanation.";
  return [
    html("p", { class: "listener" }, remarks.join(" ")),
    html(
      "dl",
      { class: "figures" },
      figure("Mastery", points(info.gain)),
      figure(info.quality < 0 ? "Misleading" : "Got across", percent(Math.abs(info.quality))),
      figure("New to the student", percent(info.freshness)),
      figure("Interest lost to hard words", percent(info.strain)),
    ),
    html("p", { class: "note basis" }, answer),
    findingsOn(body.action.explanation, findings),
    basis(info.grade),
    unsent && [
      html("h3", { class: "basis" }, "Written after sending, so not heard by the student"),
      html("p", { class: "text listener" }, unsent),
    ],
  ];
}
