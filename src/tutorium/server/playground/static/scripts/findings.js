// An explanation with the sentences behind each finding highlighted, and the findings below it.

import { badge, html } from "./dom.js";

const FALSEHOODS = new Set(["contradiction", "wrong_quantity"]);
const NOTES_SHOWN = 5;

export function findingsOn(text, findings) {
  const notes = notesOf(findings);
  const pieces = split(text, notes).map(({ content, covering, ending }) => {
    if (covering.length === 0) return content;
    const tone = covering.some((note) => note.tone === "bad") ? "bad" : "warn";
    const title = covering.map((note) => note.message).join("\n");
    const mark = html("mark", { class: tone, title, onclick: () => reveal(covering[0]) }, content);
    for (const note of covering) note.marks.push(mark);
    return [
      mark,
      ending.length > 0 && html("sup", {}, ending.map((note) => note.number).join(",")),
    ];
  });
  for (const note of notes) note.item = itemFor(note);
  const [main, rest] = [notes.slice(0, NOTES_SHOWN), notes.slice(NOTES_SHOWN)];
  const list = (some) =>
    html(
      "ul",
      {},
      some.map((note) => html("li", {}, note.item)),
    );
  const summary = html("summary", {}, `${rest.length} more`);
  return [
    text.trim() && html("p", { class: "text annotated", tabindex: 0 }, pieces),
    notes.length === 0 && html("p", { class: "note" }, "The grader found nothing to remark on."),
    list(main),
    rest.length > 0 && html("details", { class: "more" }, summary, list(rest)),
  ];
}

function reveal({ item }) {
  item.closest(".more")?.setAttribute("open", "");
  item.focus();
}

/** One note a message, which may blame several sentences. The grader puts the main cause first. */
function notesOf(findings) {
  const groups = Map.groupBy(findings, (finding) => finding.message);
  return Array.from(groups.values(), (group, place) => {
    const { kind, message, source_sentence: evidence } = group[0];
    const spans = group.map((finding) => finding.span).filter(Boolean);
    const tone = FALSEHOODS.has(kind) ? "bad" : spans.length > 0 ? "warn" : "neutral";
    return { number: place + 1, message, evidence, spans, tone, marks: [] };
  });
}

/** The text, cut wherever a span starts or ends. Spans count code points, as Python does. */
function split(text, notes) {
  const characters = Array.from(text);
  const edges = new Set([0, characters.length, ...notes.flatMap((note) => note.spans.flat())]);
  const cuts = [...edges].sort((a, b) => a - b);
  return cuts.slice(1).map((end, place) => {
    const start = cuts[place];
    const having = (test) => notes.filter((note) => note.spans.some(test));
    return {
      content: characters.slice(start, end).join(""),
      covering: having(([from, to]) => from <= start && end <= to),
      ending: having(([, to]) => to === end),
    };
  });
}

function itemFor({ number, message, evidence, tone, marks }) {
  const light = (on) => () => marks.forEach((mark) => mark.classList.toggle("lit", on));
  const behaviour = marks.length > 0 && {
    type: "button",
    onclick: () => marks[0].scrollIntoView({ block: "nearest" }),
    onfocus: light(true),
    onblur: light(false),
    onpointerenter: light(true),
    onpointerleave: light(false),
  };
  return html(
    behaviour ? "button" : "div",
    { class: "finding", ...behaviour },
    badge(tone, number),
    html("span", {}, message, evidence && !message.includes(evidence) && html("q", {}, evidence)),
  );
}
