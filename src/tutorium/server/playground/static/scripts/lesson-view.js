// lesson-env: in each turn the visitor chooses a topic, then explains its passage.

import { call } from "./api.js";
import { Chart } from "./chart.js";
import { html, onSubmit, partsOf, show } from "./dom.js";
import { findingsOn } from "./findings.js";
import { finalScore, label, percent, signed, words } from "./format.js";
import { Jobs, whileGrading } from "./jobs.js";
import { MasteryMap } from "./mastery-map.js";
import { MethodPicker } from "./method.js";
import { Run } from "./run.js";
import { mountSetup } from "./setup.js";
import { describeStep, showVitals } from "./student.js";

export class LessonView {
  #parts;
  #jobs;
  #chart;
  #method;
  #map;
  #target;
  #run;

  constructor(section) {
    const parts = (this.#parts = partsOf(section));
    this.#jobs = new Jobs(parts.notice);
    this.#chart = new Chart(parts.chart, parts.legend);
    this.#method = new MethodPicker(parts.method);
    onSubmit(parts.choose, parts.pick, () => this.#jobs.add(() => this.#choose()));
    onSubmit(parts.explain, parts.submit, () => this.#jobs.add(() => this.#explain()));
    this.#jobs.add(() => this.#load());
  }

  get #draft() {
    return this.#parts.explain.elements.explanation;
  }

  async #load() {
    const { students } = await call("GET", "web/api/choices");
    const [task] = await call("GET", "lesson/tasks");
    this.#target = task.success_threshold;
    mountSetup(this.#parts.setup, { students }, (setup) => this.#jobs.add(() => this.#meet(setup)));
  }

  async #meet(setup) {
    await this.#run?.session.release();
    this.#run = await Run.start("lesson/", setup);
    const onChoose = (topic) => this.#method.showTopic(topic);
    this.#map = new MasteryMap(this.#parts.map, topicsOf(this.#run.observation), { onChoose });
    this.#parts.board.hidden = false;
    this.#parts.feedback.hidden = true;
    this.#show();
  }

  async #choose() {
    if (this.#run.observation.expects !== "action") return;
    await this.#run.move("step", { action: this.#method.actionOn(this.#map.chosen) });
    this.#show();
    this.#parts.reading.focus();
  }

  async #explain() {
    if (this.#run.observation.expects !== "explanation") return;
    const { submit, progress, feedback } = this.#parts;
    const explanation = this.#draft.value;
    await whileGrading(submit, progress, () => this.#run.move("step", { action: { explanation } }));
    this.#draft.value = "";
    show(feedback, turnReport(this.#run, explanation));
    feedback.hidden = false;
    this.#show();
    feedback.focus();
  }

  #show() {
    const parts = this.#parts;
    const { observation, steps, scores, done } = this.#run;
    const { expects, turn, max_turns: budget } = observation;
    const taught = expects !== "explanation" && steps.at(-1);

    this.#map.update(observation, taught, { enabled: expects === "action" });
    parts.choosing.hidden = expects !== "action";
    parts.explain.hidden = expects !== "explanation";
    show(parts.listener, words(observation.student ?? ""));
    show(parts.title, observation.title);
    show(parts.passage, observation.passage);
    const running = taught && describeStep(taught);
    show(parts.outcome, done ? finalScore(observation.score, this.#target) : running);
    showVitals(parts.vitals, observation, { unit: "Turns", used: turn, budget });
    const line = { name: "You", colour: 0, scores, done };
    this.#chart.update([line], { budget, target: this.#target });
  }
}

function topicsOf({ topics, prerequisites }) {
  return topics.map((topic, place) => ({
    ...topic,
    scored: true,
    earlier: prerequisites.filter(([, later]) => later === place).map(([earlier]) => earlier),
  }));
}

function turnReport({ observation, steps }, explanation) {
  const { action, info } = steps.at(-1);
  const figure = (name, value) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  return [
    html("h2", {}, `Turn ${observation.turn}: ${label(action.topic)}`),
    html("p", { class: "listener" }, observation.feedback[0]),
    html(
      "dl",
      { class: "figures" },
      figure("Mastery", `${signed(100 * info.gain)} points`),
      figure("Teaching quality", signed(info.quality, 2)),
      figure("New to the student", percent(info.freshness)),
      figure("Reading strain", percent(info.strain)),
    ),
    findingsOn(explanation, info.grade.findings),
  ];
}
