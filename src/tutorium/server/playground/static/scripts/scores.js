// A grade in a teacher's words: the verdict, what it rests on, and the qualities behind it.

import { badge, html } from "./dom.js";
import { beside, decimal, label, percent } from "./format.js";
import { meter } from "./meter.js";

// Each is named so that more is better.
const QUALITIES = {
  concept_coverage: "Explains the key concepts",
  sentence_coverage: "Covers the passage's ideas",
  contradiction: "Agrees with the passage",
  entailment_chain: "Each sentence follows on",
  order: "Puts first things first",
  example_grounding: "Gives a concrete example",
  information_density: "Wastes few words",
  readability_curve: "Starts simply and builds",
  originality: "Uses its own words",
};
const FAULTS = {
  truth: "Something seems false",
  on_topic: "Misses the topic",
  own_words: "Too close to the passage",
  substance: "Says too little",
  focus: "Padded",
  english: "Not all in English",
};
const EVIDENCE = {
  passage: {
    basis: "Checked against the passage alone.",
    gap: "a mistake that the passage does not directly deny can easily get through",
  },
  key: {
    basis: "Checked against the passage and its answer key of facts and common mistakes.",
    gap: "a mistake that neither of them speaks to can get through",
  },
  judge: {
    basis: "A language model checked each sentence against the passage and common knowledge.",
    gap: "that model can be wrong too",
  },
};
const UNREAD = new Set(["empty", "too_long", "language"]);
const INTACT_GUARD = 0.97;
const WEAK_METRIC = 0.5;

/** The finding that says why the grader could not read the text, if so. */
export function whyUnread({ findings }) {
  return UNREAD.has(findings[0]?.kind) ? findings[0] : null;
}

export function verdict(grade, passMark) {
  const { reward, passed } = grade;
  const ring = { class: passed ? "ring" : "ring bad", "--share": reward };
  const unread = whyUnread(grade);
  return [
    html(
      "div",
      { class: "verdict" },
      html("p", ring, html("b", {}, beside(reward, passMark)), html("small", {}, "out of 1")),
      html(
        "div",
        {},
        html("h2", {}, passed ? "Passes" : "Does not pass"),
        html("p", { class: "note" }, `The pass mark is ${decimal(passMark)}.`),
      ),
    ),
    unread ? html("p", { class: "note basis" }, unread.message) : [faults(grade), basis(grade)],
  ];
}

/** What the grade does and does not vouch for. */
export function basis({ passed, evidence }) {
  const { basis, gap } = EVIDENCE[evidence];
  const meaning = passed
    ? "A pass means that it teaches the passage and that nothing was found to be clearly false. " +
      `It does not prove every sentence true: ${gap}.`
    : "The grader can be mistaken, so read its reasons.";
  return html("p", { class: "note basis" }, `${basis} ${meaning}`);
}

function faults({ guards }) {
  const fallen = Object.entries(guards).filter(([, value]) => value <= INTACT_GUARD);
  fallen.sort(([, a], [, b]) => a - b);
  const entry = ([name, value]) =>
    html("li", {}, badge("bad", `${FAULTS[name] ?? label(name)}: −${percent(1 - value)}`));
  const list = { class: "guards", "aria-label": "What lowered the score" };
  return fallen.length > 0 && html("ul", list, fallen.map(entry));
}

export function metrics(grade, weights) {
  const rows = Object.entries(weights).map(([name, weight]) => {
    const title = [QUALITIES[name] ?? label(name), html("small", {}, `counts ${percent(weight)}`)];
    return meter(title, grade[name], decimal(grade[name]), grade[name] < WEAK_METRIC ? "warn" : "");
  });
  return [
    html("h2", {}, "How well it does each thing"),
    html("div", { class: "meters" }, rows),
    html("p", { class: "note copied" }, `${percent(grade.copy_rate)} of the sentences are copied.`),
  ];
}
