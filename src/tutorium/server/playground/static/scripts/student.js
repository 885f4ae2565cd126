// How the student is doing, and what the steps so far did.

import { html, show } from "./dom.js";
import { label, percent, signed } from "./format.js";
import { meter } from "./meter.js";
import { describeMethod } from "./method.js";

const STEPS_LISTED = 100;

/** `unit` is what the episode counts, of which `used` out of `budget` have passed. */
export function showVitals(root, observation, { unit, used, budget }) {
  const vital = (name, tone) => {
    const share = observation[name];
    return meter(label(name), share ?? 0, share === undefined ? "hidden" : percent(share), tone);
  };
  const meters = [
    meter(unit, used / budget, `${used} of ${budget}`, "neutral"),
    vital("engagement"),
    vital("fatigue", "warn"),
  ];
  show(root, html("h2", {}, "Student"), html("div", { class: "meters" }, meters));
}

export function answerBadge(correct) {
  return html("span", { class: correct ? "badge good" : "badge bad" }, correct ? "right" : "wrong");
}

export function describeStep({ action, correct, gain }) {
  const learned = gain === null ? "" : `, mastery ${signed(100 * gain)} points`;
  return `${label(action.topic)}: ${correct ? "right" : "wrong"} answer${learned}.`;
}

export function showSteps(list, steps) {
  const rows = steps.slice(-STEPS_LISTED).reverse();
  show(
    list,
    rows.map((step, age) => stepRow(step, steps.length - age)),
  );
  list.hidden = steps.length === 0;
}

function stepRow({ action, correct, reward, info }, number) {
  const components = Object.entries(info.reward_components)
    .map(([name, value]) => `${label(name)} ${value.toFixed(3)}`)
    .join("\n");
  return html(
    "li",
    {},
    html("span", { class: "note" }, number),
    html("span", {}, label(action.topic), html("small", {}, describeMethod(action))),
    answerBadge(correct),
    html("span", { title: components }, signed(reward, 2), html("small", {}, "reward")),
  );
}
