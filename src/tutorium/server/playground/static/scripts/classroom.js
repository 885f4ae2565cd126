// Which student a view has. The address, the form and the board always name the same one, and the
// work with every other is kept.

import { html, partsOf, show } from "./dom.js";
import { Jobs } from "./jobs.js";
import { recall, remember } from "./memory.js";
import { agreesTo } from "./question.js";
import { Run, StudentChanged } from "./run.js";
import { SetupForm, describeSetup, queryOf } from "./setup.js";

export const YOU = "you";

const LINKS_SHOWN = 3;
const CHANGED =
  "The server's settings have changed, and this student is no longer the one you taught. " +
  "You can still read your work, but meeting the new student clears it.";

export class Classroom {
  /** All that is kept of the student on show: `{setup, outline, logs, teacher, draft, choice}`. */
  record;
  run;
  /** The server's `students`, `tutors`, `limits` and `tasks`. */
  choices;
  #name;
  #parts;
  #environment;
  #view;
  #jobs;
  #form;
  #wanted;

  /** `view` has `onMeet()`, for another student, `onChange()`, and perhaps `onFailure()`. */
  constructor(section, environment, view) {
    this.#name = section.dataset.view;
    this.#parts = partsOf(section);
    this.#environment = environment;
    this.#view = view;
    this.#jobs = new Jobs(this.#parts.notice, () => this.#fallBack());
    this.#parts.restart.addEventListener("click", () => this.do(() => this.#startOver()));
  }

  get target() {
    const { tasks } = this.choices;
    return (tasks.find(({ id }) => id === this.record.setup.task_id) ?? tasks[0]).success_threshold;
  }

  /** Runs `job` in its turn, then keeps and shows the result. Resolves to whether it succeeded. */
  do(job, retry) {
    return this.#jobs.add(async () => {
      try {
        await job();
      } catch (error) {
        if (!(error instanceof StudentChanged)) throw error;
        const act = () => this.do(() => this.#meet(this.record.setup, null));
        throw Object.assign(new Error(CHANGED), { remedy: { name: "Meet the new student", act } });
      }
      this.keep();
      this.#view.onChange();
    }, retry);
  }

  /** Shows the student that the address's `query` names. Without one, the last or a new one. */
  open(query) {
    const wanted = (this.#wanted = Symbol("wanted"));
    const job = async () => {
      this.#form ??= await this.#load();
      const last = this.record?.setup ?? this.#kept[0];
      const { setup, unusable } = this.#form.read(query || (last ? queryOf(last) : ""));
      if (wanted === this.#wanted) this.#announce(setup);
      if (!this.#isOnShow(setup)) await this.#meet(setup, recall(this.#addressOf(setup)));
      if (unusable.length === 0) return;
      this.#jobs.tell(`This server has no ${unusable.join(" or ")}, so this is another student.`);
    };
    this.do(job, () => this.open(query));
  }

  /** Only the run on show holds a session. Another is replayed when its next move is due. */
  handTo(teacher) {
    return this.#enter(this.record, teacher, this.record.logs[teacher]);
  }

  keep() {
    const { record } = this;
    const address = this.#addressOf(record.setup);
    const hasWork = record.draft || Object.values(record.logs).some((log) => log.steps.length > 0);
    const others = this.#kept.filter((setup) => !this.#isOnShow(setup));
    if (hasWork || recall(address)) {
      remember(address, hasWork ? record : null);
      remember(this.#name, hasWork ? [record.setup, ...others] : others);
    }
  }

  /** The setups with work, the latest first. */
  get #kept() {
    return recall(this.#name) ?? [];
  }

  async #load() {
    const { server } = this.#jobs;
    const choices = await server.call("GET", "web/api/choices");
    const tasks = await server.call("GET", `${this.#environment.mount}tasks`);
    this.choices = { ...choices, tasks };
    const onChange = (setup) => {
      history.pushState(null, "", this.#addressOf(setup));
      this.open(queryOf(setup));
    };
    const onRefusal = (message) => this.#jobs.tell(message);
    return new SetupForm(this.#parts.setup, this.choices, { onChange, onRefusal });
  }

  async #meet(setup, kept) {
    const record = kept ?? { setup, logs: {}, teacher: this.record?.teacher ?? YOU, draft: "" };
    await this.#enter(record, record.teacher, record.logs[record.teacher]);
    const others = this.#kept.filter((other) => !this.#isOnShow(other)).slice(0, LINKS_SHOWN);
    const link = (other) => html("a", { href: this.#addressOf(other) }, describeSetup(other));
    show(this.#parts.kept, others.length > 0 && "Your work is kept. Go back to", others.map(link));
    this.#view.onMeet();
    this.#parts.board.hidden = false;
  }

  async #enter(record, teacher, log) {
    this.run?.release();
    const run = new Run(this.#jobs.server, this.#environment, record, log);
    if (!log) await run.start();
    record.logs[teacher] = run.log;
    record.teacher = teacher;
    [this.record, this.run] = [record, run];
  }

  async #startOver() {
    const { record } = this;
    // A tutor would only take the same steps again.
    const isOwnWork = record.teacher === YOU && (this.run.log.steps.length > 0 || record.draft);
    const consequence = "What you have done with this student will be discarded.";
    if (isOwnWork && !(await agreesTo("Start over", consequence))) return;
    await this.#enter(record, record.teacher);
    record.draft = "";
    this.#view.onMeet();
  }

  #fallBack() {
    if (!this.record) return;
    this.#announce(this.record.setup);
    this.#view.onFailure?.();
  }

  #announce(setup) {
    this.#form.show(setup);
    const isViewed = location.hash.split("?")[0] === `#${this.#name}`;
    const address = this.#addressOf(setup);
    if (isViewed && location.hash !== address) history.replaceState(null, "", address);
  }

  #isOnShow(setup) {
    return Boolean(this.record) && queryOf(setup) === queryOf(this.record.setup);
  }

  #addressOf(setup) {
    return `#${this.#name}?${queryOf(setup)}`;
  }
}
