// The form that picks a student. A setup is the arguments of a reset, and a query names one.

import { html, option, show } from "./dom.js";
import { label } from "./format.js";

const SEEDS_DRAWN = 10_000;

export function queryOf({ task_id: task, students, seed }) {
  const named = { ...(task && { task }), ...(students && { students }), seed };
  return String(new URLSearchParams(named));
}

export function describeSetup({ task_id: task, students, seed }) {
  return [task && label(task), students, `seed ${seed}`].filter(Boolean).join(", ");
}

export class SetupForm {
  #tasks;
  #students;
  #controls;
  #setup;

  /** Calls `onChange(setup)` for the visitor's changes, and `onRefusal(message)` for a bad seed. */
  constructor(form, { tasks, students }, { onChange, onRefusal }) {
    this.#tasks = tasks.length > 1 ? tasks.map(({ id }) => id) : [];
    this.#students = Object.keys(students);
    const choices = this.#tasks.map((id) => option(id, label(id)));
    const presets = this.#students.map((name) => option(name, label(name), students[name]));
    const controls = (this.#controls = {
      task_id: html("select", { name: "task" }, choices),
      students: html("select", {}, option("", "Default"), presets),
      seed: html("input", { type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, required: true }),
    });
    const change = (seed) => {
      const [task, preset] = [controls.task_id.value, controls.students.value];
      this.#write({ task_id: task || undefined, students: preset || null, seed });
      onChange(this.#setup);
    };
    const field = (name, control) => html("label", { class: "field" }, name, control);
    show(
      form,
      choices.length > 0 && field("Task", controls.task_id),
      field("Students", controls.students),
      field("Seed", controls.seed),
      html("button", { type: "button", onclick: () => change(drawSeed()) }, "New student"),
    );
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("change", ({ target }) => {
      if (controls.seed.validity.valid) return change(controls.seed.valueAsNumber);
      if (target !== controls.seed) return change(this.#setup.seed);
      this.#write(this.#setup);
      onRefusal(`A seed is a whole number from 0 up, so it stays ${this.#setup.seed}.`);
    });
  }

  /** The `setup` that a link names, and the parts of it that were `unusable` and left out. */
  read(query) {
    const asked = new URLSearchParams(query);
    const unusable = [];
    const part = (name, isUsable) => {
      const value = asked.get(name);
      if (!value || isUsable(value)) return value || null;
      unusable.push(`${name} “${value}”`);
      return null;
    };
    const isSeed = (text) => /^\d+$/.test(text) && Number.isSafeInteger(Number(text));
    const setup = {
      task_id: part("task", (id) => this.#tasks.includes(id)) ?? this.#tasks[0],
      students: part("students", (name) => this.#students.includes(name)),
      seed: Number(part("seed", isSeed) ?? drawSeed()),
    };
    return { setup, unusable };
  }

  /** A seed that is being typed is left alone, unless the student changes. */
  show(setup) {
    if (!this.#setup || queryOf(setup) !== queryOf(this.#setup)) this.#write(setup);
  }

  #write(setup) {
    this.#setup = setup;
    for (const [name, control] of Object.entries(this.#controls)) control.value = setup[name] ?? "";
  }
}

function drawSeed() {
  return Math.floor(Math.random() * SEEDS_DRAWN);
}
