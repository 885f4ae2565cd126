// How the student is doing, and what the steps so far did.

import { badge, html, show } from "./dom.js";
import { finalScore, label, percent, points, signed } from "./format.js";
import { meter } from "./meter.js";
import { describeMethod } from "./method.js";

const STEPS_LISTED = 100;

export function showVitals(root, observation) {
  const vital = (name, tone) => {
    const share = observation[name];
    return meter(label(name), share ?? 0, share === undefined ? "hidden" : percent(share), tone);
  };
  const meters = html("div", { class: "meters" }, vital("engagement"), vital("fatigue", "warn"));
  show(root, html("h2", {}, "Student"), meters);
}

/** How far the episode has come, and its final score or else the `news`. */
export function showOutcome(root, { log, target, unit, news }) {
  const { turn, step, max_turns: turns, max_steps: steps, score } = log.observation;
  const count = html("b", {}, `${turn ?? step} of ${turns ?? steps} ${unit} used.`);
  show(root, count, " ", log.done ? finalScore(score, target) : news);
}

export function answerBadge(correct) {
  return correct ? badge("good", "right") : badge("bad", "wrong");
}

export function describeStep({ action, correct, gain }) {
  const learned = gain === null ? "" : `mastery ${points(gain)}, and `;
  const answer = correct ? "right" : "wrong";
  return `${label(action.topic)}: ${learned}the simulated student got a question ${answer}.`;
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
    html("span", {}, html("small", {}, "their answer"), answerBadge(correct)),
    html("span", { title: components }, signed(reward, 2), html("small", {}, "reward")),
  );
}
