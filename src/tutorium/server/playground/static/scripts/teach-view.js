// adaptive-tutor-env: the visitor and the bundled tutors each get their own go at one student.

import { call } from "./api.js";
import { Chart } from "./chart.js";
import { html, onSubmit, option, partsOf, setAvailable, show } from "./dom.js";
import { finalScore, label } from "./format.js";
import { Jobs } from "./jobs.js";
import { MasteryMap } from "./mastery-map.js";
import { MethodPicker } from "./method.js";
import { Run } from "./run.js";
import { mountSetup } from "./setup.js";
import { describeStep, showSteps, showVitals } from "./student.js";

const YOU = "you";
const EPISODE_MS = 9000;
const LONGEST_PAUSE_MS = 450;

export class TeachView {
  #parts;
  #jobs;
  #chart;
  #method;
  #map;
  #teachers;
  #task;
  #setup;
  #teacher = YOU;
  #runs = new Map();
  #playback = null;

  constructor(section) {
    const parts = (this.#parts = partsOf(section));
    this.#jobs = new Jobs(parts.notice);
    this.#chart = new Chart(parts.chart, parts.legend);
    this.#method = new MethodPicker(parts.method);

    onSubmit(parts.board, parts.teach, () => this.#teach());
    parts.teacher.addEventListener("change", () => this.#change(() => this.#handOver()));
    parts.restart.addEventListener("click", () => this.#change(() => this.#begin(this.#teacher)));
    parts.play.addEventListener("click", () => (this.#playback ? this.#pause() : this.#play()));
    parts.once.addEventListener("click", () => this.#change(() => this.#tutorStep()));
    parts.finish.addEventListener("click", () => this.#play(0));
    this.#jobs.add(() => this.#load());
  }

  get #run() {
    return this.#runs.get(this.#teacher);
  }

  async #load() {
    const { students, tutors } = await call("GET", "web/api/choices");
    const tasks = await call("GET", "tasks");
    this.#teachers = [YOU, ...tutors];
    const [you, ...others] = this.#teachers.map((name) => option(name, label(name)));
    show(this.#parts.teacher, you, html("optgroup", { label: "Watch a tutor" }, others));
    mountSetup(this.#parts.setup, { tasks, students }, (setup) => {
      const task = tasks.find(({ id }) => id === setup.task_id);
      this.#change(() => this.#meet(task, setup));
    });
  }

  #change(job) {
    this.#pause();
    this.#jobs.add(job);
  }

  async #meet(task, setup) {
    await this.#run?.session.release();
    const run = await Run.start("", setup);
    const topics = await run.session.ask("GET", "web/api/topics");
    [this.#task, this.#setup, this.#runs] = [task, setup, new Map([[this.#teacher, run]])];
    const onChoose = (topic) => this.#method.showTopic(topic);
    this.#map = new MasteryMap(this.#parts.map, topics, { bySubject: true, onChoose });
    this.#parts.board.hidden = false;
    this.#show();
  }

  async #handOver() {
    const teacher = this.#parts.teacher.value;
    await this.#begin(teacher, this.#runs.get(teacher));
  }

  /** Only the run on show holds a session. Another is replayed when its turn comes again. */
  async #begin(teacher, unfinished) {
    await this.#run.session.release();
    try {
      this.#runs.set(teacher, unfinished ?? (await Run.start("", this.#setup)));
      this.#teacher = teacher;
    } finally {
      this.#parts.teacher.value = this.#teacher;
    }
    this.#selectLastAction();
    this.#show();
  }

  #teach() {
    const action = this.#method.actionOn(this.#map.chosen);
    this.#jobs.add(() => this.#teacher === YOU && this.#move("step", { action }));
  }

  async #tutorStep() {
    await this.#move("web/api/tutor_step", { tutor: this.#teacher });
  }

  async #move(path, body) {
    if (this.#run.done) return;
    await this.#run.move(path, body);
    this.#show();
  }

  async #play(pause = Math.min(EPISODE_MS / this.#run.observation.max_steps, LONGEST_PAUSE_MS)) {
    const playback = (this.#playback = Symbol("playback"));
    const playing = () => this.#playback === playback;
    this.#showPlayback();
    while (playing() && !this.#run.done) {
      if (!(await this.#jobs.add(() => playing() && this.#tutorStep()))) break;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    if (playing()) this.#pause();
  }

  #pause() {
    this.#playback = null;
    this.#showPlayback();
  }

  #showPlayback() {
    show(this.#parts.play, this.#playback ? "Pause" : "Play");
    // A screen reader could not keep up.
    this.#parts.outcome.setAttribute("aria-live", this.#playback ? "off" : "polite");
  }

  #show() {
    const parts = this.#parts;
    const { observation, steps, done } = this.#run;
    const [last, yours, hidden] = [steps.at(-1), this.#teacher === YOU, !observation.masteries];
    const [budget, target] = [observation.max_steps, this.#task.success_threshold];

    if (!yours) this.#selectLastAction();
    this.#map.update(observation, last, { enabled: yours });
    this.#method.enabled = yours;
    [parts.yours.hidden, parts.theirs.hidden] = [!yours, yours];
    for (const name of ["teach", "play", "once", "finish"]) setAvailable(parts[name], !done);

    show(parts.goal, this.#task.description);
    show(
      parts.key,
      hidden ? "Mastery is hidden: tiles count right answers" : "Untaught topics fade",
    );
    const opening = yours ? "Pick a topic, or hand over to a tutor." : "Same student, fresh start.";
    const running = last ? describeStep(last) : opening;
    show(parts.outcome, done ? finalScore(observation.score, target) : running);
    showVitals(parts.vitals, observation, { unit: "Steps", used: observation.step, budget });
    showSteps(parts.steps, steps);
    const remark = hidden && "The score is known only after the test";
    this.#chart.update(this.#lines(), { budget, target, remark });
  }

  #selectLastAction() {
    const action = this.#run.observation.last_action;
    if (!action) return;
    this.#map.choose(action);
    this.#method.choose(action);
    this.#method.showTopic(this.#map.chosen);
  }

  #lines() {
    const begun = [...this.#runs].filter(([, run]) => run === this.#run || run.steps.length > 0);
    return begun.map(([name, { scores, done }]) => {
      return { name: label(name), colour: this.#teachers.indexOf(name), scores, done };
    });
  }
}
