// The form that picks a student: the arguments of a reset.

import { html, option, show } from "./dom.js";
import { label } from "./format.js";

const SEEDS_DRAWN = 10_000;

/** Calls `start(arguments)` now and after each change. `tasks` is left out if there is no choice. */
export function mountSetup(form, { tasks, students }, start) {
  const field = (name, control) => html("label", { class: "field" }, name, control);
  const task =
    tasks &&
    html(
      "select",
      {},
      tasks.map(({ id }) => option(id, label(id))),
    );
  const presets = Object.entries(students).map(([name, about]) => option(name, label(name), about));
  const population = html("select", {}, option("", "Default"), presets);
  const seed = html("input", {
    type: "number",
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    required: true,
  });

  function restart() {
    if (!form.reportValidity()) return;
    start({ task_id: task?.value, students: population.value || null, seed: seed.valueAsNumber });
  }

  function redraw() {
    seed.value = Math.floor(Math.random() * SEEDS_DRAWN);
    restart();
  }

  show(
    form,
    task && field("Task", task),
    field("Students", population),
    field("Seed", seed),
    html("button", { type: "button", onclick: redraw }, "New student"),
  );
  form.addEventListener("change", restart);
  form.addEventListener("submit", (event) => event.preventDefault());
  redraw();
}
