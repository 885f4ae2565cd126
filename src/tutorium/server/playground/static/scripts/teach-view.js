// adaptive-tutor-env: the visitor and the bundled tutors each get their own go at one student.

import { Chart } from "./chart.js";
import { Chooser } from "./chooser.js";
import { Classroom, YOU } from "./classroom.js";
import { html, onSubmit, option, partsOf, setAvailable, show } from "./dom.js";
import { label } from "./format.js";
import { describeStep, showOutcome, showSteps, showVitals } from "./student.js";

const ENVIRONMENT = { mount: "", outlinePath: "web/api/outline" };
const EPISODE_MS = 9000;
const LONGEST_PAUSE_MS = 450;

export class TeachView {
  #parts;
  #room;
  #chart;
  #chooser;
  #playback = null;

  constructor(section) {
    const parts = (this.#parts = partsOf(section));
    const room = (this.#room = new Classroom(section, ENVIRONMENT, {
      onMeet: () => this.#meet(),
      onChange: () => this.#show(),
      onFailure: () => (parts.teacher.value = room.record.teacher),
    }));
    this.#chart = new Chart(parts.chart, parts.legend);
    this.#chooser = new Chooser(parts, room);

    onSubmit(parts.board, parts.teach, () => this.#teach());
    parts.teacher.addEventListener("change", () => this.#handOver(parts.teacher.value));
    parts.restart.addEventListener("click", () => this.#pause());
    parts.play.addEventListener("click", () => (this.#playback ? this.#pause() : this.#play()));
    parts.finish.addEventListener("click", () => this.#play(0));
    parts.once.addEventListener("click", () => {
      this.#pause();
      room.do(() => this.#tutorStep());
    });
  }

  open(query) {
    this.#room.open(query);
  }

  get #teachers() {
    return [YOU, ...this.#room.choices.tutors];
  }

  get #isYours() {
    return this.#room.record.teacher === YOU;
  }

  #meet() {
    const { record, choices } = this.#room;
    const [you, ...others] = this.#teachers.map((name) => option(name, label(name)));
    this.#pause();
    show(this.#parts.teacher, you, html("optgroup", { label: "Watch a tutor" }, others));
    this.#parts.teacher.value = record.teacher;
    show(this.#parts.goal, choices.tasks.find(({ id }) => id === record.setup.task_id).description);
    this.#chooser.meet(record.outline.topics, { bySubject: true });
  }

  #handOver(teacher) {
    this.#pause();
    this.#parts.teacher.value = teacher;
    const job = async () => {
      await this.#room.handTo(teacher);
      this.#chooser.choose(this.#room.record.choice);
    };
    this.#room.do(job, () => this.#handOver(teacher));
  }

  #teach() {
    const { action } = this.#chooser;
    this.#room.record.choice = action;
    this.#room.do(() => this.#isYours && this.#move("step", { action }));
  }

  async #tutorStep() {
    const tutor = this.#room.record.teacher;
    if (tutor !== YOU) await this.#move("web/api/tutor_step", { tutor });
  }

  async #move(path, body) {
    if (!this.#room.run.log.done) await this.#room.run.move(path, body);
  }

  /** Plays until the end, a failure, or another student or teacher. */
  async #play(pause) {
    const room = this.#room;
    pause ??= Math.min(EPISODE_MS / room.run.log.observation.max_steps, LONGEST_PAUSE_MS);
    const playback = (this.#playback = Symbol("playback"));
    const playing = () => this.#playback === playback;
    const step = () => playing() && this.#tutorStep();
    this.#showPlayback();
    while (playing() && (await room.do(step, () => this.#play(pause))) && !room.run.log.done) {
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
    const { run, target } = this.#room;
    const { observation, steps, done } = run.log;
    const [last, yours, hidden] = [steps.at(-1), this.#isYours, !observation.masteries];

    if (!yours) this.#chooser.choose(last?.action);
    this.#chooser.map.update(observation, last, { enabled: yours });
    this.#chooser.method.enabled = yours;
    [parts.yours.hidden, parts.theirs.hidden] = [!yours, yours];
    for (const name of ["teach", "play", "once", "finish"]) setAvailable(parts[name], !done);

    show(parts.key, hidden ? "Tiles count the student's right answers" : "Untaught topics fade");
    const opening = yours ? "Pick a topic, or hand over to a tutor." : "Same student, fresh start.";
    const news = last ? describeStep(last) : opening;
    showOutcome(parts.outcome, { log: run.log, target, unit: "steps", news });
    showVitals(parts.vitals, observation);
    showSteps(parts.steps, steps);
    const remark = hidden && "The score is known only after the test";
    this.#chart.update(this.#lines(), { budget: observation.max_steps, target, remark });
  }

  #lines() {
    const { logs, teacher } = this.#room.record;
    const begun = Object.keys(logs).filter((name) => name === teacher || logs[name].steps.length);
    return begun.map((name) => {
      const { scores, done } = logs[name];
      return { name: label(name), colour: this.#teachers.indexOf(name), scores, done };
    });
  }
}
