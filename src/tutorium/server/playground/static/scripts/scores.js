// A grade's numbers: the reward, the guards that cut it, and the nine metrics.

import { html } from "./dom.js";
import { decimal, label, percent } from "./format.js";
import { meter } from "./meter.js";

const MEANINGS = {
  concept_coverage: "explains the key concepts",
  sentence_coverage: "covers the passage's ideas",
  contradiction: "agrees with the passage",
  entailment_chain: "each sentence follows on",
  order: "prerequisites come first",
  example_grounding: "gives a concrete example",
  information_density: "wastes few words",
  readability_curve: "starts simply and builds",
  originality: "uses its own words",
};
const INTACT_GUARD = 0.97;
const WEAK_METRIC = 0.5;

export function verdict({ reward, composite, passed, guards }, passMark) {
  const product = Object.values(guards).reduce((total, guard) => total * guard, 1);
  const ring = { class: passed ? "ring" : "ring bad", "--share": reward };
  const badges = Object.entries(guards).map(([name, value]) => {
    const tone = value > INTACT_GUARD ? "good" : "bad";
    return html("li", { class: `badge ${tone}` }, `${label(name)} ${decimal(value)}`);
  });
  return [
    html(
      "div",
      { class: "verdict" },
      html("p", ring, html("b", {}, decimal(reward)), html("small", {}, "reward")),
      html(
        "div",
        {},
        html("h2", {}, passed ? "Passes" : "Does not pass"),
        html(
          "p",
          { class: "note" },
          `Composite ${decimal(composite)} × guards ${decimal(product)}`,
        ),
        html("p", { class: "note" }, `The pass mark is ${decimal(passMark)}`),
      ),
    ),
    html("ul", { class: "guards", "aria-label": "Guards" }, badges),
  ];
}

export function metrics(grade, weights) {
  const rows = Object.entries(weights).map(([name, weight]) => {
    const about = html("small", {}, `${MEANINGS[name] ?? ""} · weight ${percent(weight)}`);
    const tone = grade[name] < WEAK_METRIC ? "warn" : "";
    return meter([label(name), about], grade[name], decimal(grade[name]), tone);
  });
  return [
    html("h2", {}, "Metrics"),
    html("div", { class: "meters" }, rows),
    html("p", { class: "note copied" }, `${percent(grade.copy_rate)} of the sentences are copied.`),
  ];
}
