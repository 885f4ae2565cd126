// dialogue-env: the visitor talks a student through a problem, then sees what each message did.

import { Classroom } from "./classroom.js";
import { badge, html, onSubmit, partsOf, setAvailable, show } from "./dom.js";
import { Draft } from "./draft.js";
import { effectOf, mistakeOf } from "./effects.js";
import { percent, points } from "./format.js";
import { whileBusy } from "./jobs.js";
import { meter } from "./meter.js";
import { showOutcome } from "./student.js";

export class DialogueView {
  #parts;
  #room;
  #draft;

  constructor(section) {
    const parts = (this.#parts = partsOf(section));
    const view = { onMeet: () => this.#draft.write(), onChange: () => this.#show() };
    const room = (this.#room = new Classroom(section, { mount: "dialogue/" }, view));
    this.#draft = new Draft(parts.form.elements.message, room);
    onSubmit(parts.form, parts.submit, () => room.do(() => this.#say()));
  }

  open(query) {
    this.#room.open(query);
  }

  async #say() {
    const { run } = this.#room;
    if (run.log.done) return;
    const message = this.#draft.read();
    const send = () => run.move("step", { action: { message } });
    const { reply } = await whileBusy(this.#parts, "The student is thinking…", send);
    show(this.#parts.heard, reply);
    this.#draft.write(this.#draft.since(message));
    this.#show();
    if (this.#parts.form.hidden) this.#parts.result.focus();
    else this.#parts.form.scrollIntoView({ block: "nearest" });
  }

  #show() {
    const parts = this.#parts;
    const { record, run, target } = this.#room;
    const { steps, done } = run.log;
    const { problem, student } = record.outline.opening;
    // Only the last step tells of `moves`, and only if no hosted model plays the student.
    const ending = steps.at(-1)?.info;
    const exchange = ({ body, reply, reward }, turn) => [
      speech("You", body.action.message, ending.moves && effect(ending, turn, reward)),
      speech("Student", reply),
    ];

    show(parts.problem, problem);
    show(parts.talk, speech("Student", student), steps.map(exchange));
    parts.form.hidden = done && !record.draft;
    setAvailable(parts.submit, !done);
    parts.advice.hidden = done;
    parts.result.hidden = !done;
    show(parts.result, done && result(steps, ending));
    const news = steps.length === 0 && "The student's solution may be right or wrong.";
    showOutcome(parts.outcome, { log: run.log, target, unit: "messages", news });
  }
}

function speech(speaker, text, more) {
  const side = { class: speaker === "You" ? "speech yours" : "speech" };
  return html("li", side, html("small", {}, speaker), html("p", { class: "text" }, text), more);
}

function effect({ mistake, moves }, turn, reward) {
  const wasRight = !mistake || moves.slice(0, turn).some((move) => move.mended);
  const said = effectOf(moves[turn], wasRight);
  const tone = ["bad", "neutral", "good"][Math.sign(Math.round(100 * reward)) + 1];
  return html("p", { class: "effect" }, badge(tone, points(reward)), " ", said);
}

function result(steps, ending) {
  const { score, moves } = ending;
  const untaught = steps.reduce((rest, step) => rest - step.reward, score);
  const note = (text) => html("p", { class: "note basis" }, text);
  return [
    html("h2", {}, "What came of it"),
    moves && html("p", {}, mistakeOf(ending)),
    note("The chance that they later solve it alone, with new numbers:"),
    html(
      "div",
      { class: "meters" },
      moves && meter("Before this dialogue", untaught, percent(untaught), "neutral"),
      meter("After it", score, percent(score)),
    ),
    moves && note("Each of your messages now shows how it moved that chance."),
  ];
}
