// The three parts of an action that say how a topic is taught.

import { html, show } from "./dom.js";
import { label, words } from "./format.js";

// In the order of the action's numbers, each with the case for choosing it, and where that names a
// mastery, the case for a student whose mastery is hidden.
const PARTS = {
  activity_type: {
    title: "Activity",
    choices: [
      ["Video", "Best for a novice, and hardly tires."],
      ["Practice", "Usually the fastest, and the most tiring."],
      ["Quiz", "Best once a topic is mostly known."],
      ["Revision", "Brings back what was forgotten."],
    ],
  },
  difficulty: {
    title: "Difficulty",
    choices: [
      ["Easy", "For a student who knows little."],
      ["Medium", "For a student who knows about half."],
      ["Hard", "For the strong; it confuses the weak."],
    ],
  },
  strategy: {
    title: "Strategy",
    choices: [
      ["Introduce", "For a topic below 30%.", "For a new topic, or after wrong answers."],
      ["Reinforce", "For a topic from 30% to 70%.", "For a topic with mixed answers."],
      ["Spaced", "For a topic unseen for six steps or more."],
    ],
  },
};
const FIRST_CHOICE = { activity_type: 1, difficulty: 0, strategy: 0 };

export function describeMethod(action) {
  const names = Object.entries(PARTS).map(([name, { choices }]) => choices[action[name]][0]);
  return names.join(", ").toLowerCase();
}

export class MethodPicker {
  #topic = html("p", { class: "chosen" });
  #groups = Object.entries(PARTS).map(([name, part]) => newGroup(name, part));

  constructor(root) {
    const fieldsets = this.#groups.map((group) => group.fieldset);
    show(root, this.#topic, html("div", { class: "method" }, fieldsets));
    this.choose(FIRST_CHOICE);
  }

  /** The whole action, for the topic that the map has chosen. */
  actionOn({ subject, topic }) {
    const numbers = this.#groups.map(({ name, inputs }) => [
      name,
      inputs.findIndex((input) => input.checked),
    ]);
    return { subject, topic, ...Object.fromEntries(numbers) };
  }

  choose(action) {
    for (const group of this.#groups) group.choose(action[group.name]);
  }

  showTopic({ topic, buildsOn }) {
    const needs = buildsOn.length > 0 && ` builds on ${buildsOn.map(words).join(" and ")}`;
    show(this.#topic, html("b", {}, label(topic)), html("span", { class: "note" }, needs));
  }

  /** Picks the hints that suit the student. */
  set hidden(hidden) {
    for (const group of this.#groups) group.setHidden(hidden);
  }

  set enabled(enabled) {
    for (const { fieldset } of this.#groups) fieldset.disabled = !enabled;
  }
}

function newGroup(name, { title, choices }) {
  const hint = html("p", { class: "note" });
  const inputs = choices.map((_, number) =>
    html("input", { type: "radio", name, class: "unseen", onchange: () => choose(number) }),
  );
  const labels = choices.map(([text], number) => html("label", {}, inputs[number], text));
  const segments = html("div", { class: "segments" }, labels);
  let isHidden = false;

  function choose(number) {
    const [, usual, whenHidden = usual] = choices[number];
    inputs[number].checked = true;
    show(hint, isHidden ? whenHidden : usual);
  }

  function setHidden(hidden) {
    isHidden = hidden;
    choose(inputs.findIndex((input) => input.checked));
  }

  const fieldset = html("fieldset", {}, html("legend", {}, title), segments, hint);
  return { name, inputs, choose, setHidden, fieldset };
}
