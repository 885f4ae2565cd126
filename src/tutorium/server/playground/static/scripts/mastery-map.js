// The topics as tiles that fill with mastery. They are also the radio buttons that choose one.

import { badge, html, show } from "./dom.js";
import { label, percent, signed } from "./format.js";
import { bar } from "./meter.js";
import { answerBadge } from "./student.js";

export class MasteryMap {
  #tiles;
  #means = new Map();
  #onChoose;

  /** Each topic is `{subject, topic, scored, earlier}`, and `earlier` holds places in `topics`. */
  constructor(root, topics, { bySubject, onChoose }) {
    this.#tiles = topics.map((topic) => newTile(topic, topics, () => onChoose(this.chosen)));
    const rows = Map.groupBy(this.#tiles, (tile) => (bySubject ? tile.topic.subject : ""));
    const group = { class: "map", role: "radiogroup", "aria-label": "Topic" };
    const onkeydown = (event) => moveBetweenRows(event, [...rows.values()]);
    show(
      root,
      html(
        "div",
        { ...group, onkeydown },
        Array.from(rows, (row) => this.#row(...row)),
      ),
    );
    this.#onChoose = onChoose;
    this.choose(topics[0]);
  }

  /** `{subject, topic, buildsOn}` */
  get chosen() {
    const { topic, buildsOn } = this.#tiles.find((tile) => tile.input.checked);
    return { subject: topic.subject, topic: topic.topic, buildsOn };
  }

  choose(action) {
    this.#tiles.find((tile) => isOf(tile, action)).input.checked = true;
    this.#onChoose(this.chosen);
  }

  /** Shows the observation, and marks what the `last` step did. */
  update(observation, last, { enabled }) {
    for (const tile of this.#tiles) {
      const { share, text } = reading(observation, tile.topic);
      const since = observation.time_since_last_visit[tile.topic.subject][tile.topic.topic];
      const visited = since < (observation.turn ?? observation.step);
      tile.element.style.setProperty("--share", share);
      tile.input.disabled = !enabled;
      show(tile.value, text);
      show(tile.since, visited && since > 0 && `${since} ago`);
      show(tile.change, last && isOf(tile, last.action) && change(last));
    }
    for (const [subject, mean] of this.#means) {
      show(mean, observation.subject_masteries && percent(observation.subject_masteries[subject]));
    }
  }

  #row(subject, tiles) {
    const mean = html("span", { class: "note" });
    if (subject) this.#means.set(subject, mean);
    const unscored = tiles.every((tile) => !tile.topic.scored);
    return html(
      "div",
      { class: unscored ? "map-row unscored" : "map-row" },
      subject && html("div", { class: "subject" }, html("b", {}, label(subject)), " ", mean),
      html(
        "div",
        { class: "tiles" },
        tiles.map((tile) => tile.element),
      ),
    );
  }
}

function newTile(topic, topics, onchange) {
  const input = html("input", { type: "radio", name: "topic", class: "unseen", onchange });
  const [value, since, change] = ["value", "since", "change"].map((name) =>
    html("span", { class: name }),
  );
  const name = html("span", { class: "name" }, label(topic.topic));
  const element = html("label", { class: "tile" }, input, name, value, since, change, bar());
  const buildsOn = topic.earlier.map((place) => topics[place].topic);
  return { topic, buildsOn, element, input, value, since, change };
}

function isOf({ topic }, action) {
  return topic.subject === action.subject && topic.topic === action.topic;
}

/** Of a hidden student, only the answers are known. */
function reading(observation, { subject, topic }) {
  if (observation.masteries) {
    const share = observation.masteries[subject][topic];
    return { share, text: percent(share) };
  }
  const tries = observation.attempts[subject][topic];
  const right = observation.correct_answers[subject][topic];
  return { share: right / (tries + 1), text: tries ? `${right}/${tries}` : "?" };
}

function change({ gain, correct }) {
  if (gain === null) return answerBadge(correct);
  const points = Math.round(100 * gain);
  const tone = ["bad", "neutral", "good"][Math.sign(points) + 1];
  return badge(tone, signed(points));
}

/** Radio buttons take up and down for left and right, which on a map is a surprise. */
function moveBetweenRows(event, rows) {
  const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!direction || rows.length === 1) return;
  event.preventDefault();
  const isFocused = (tile) => tile.input === event.target;
  const from = rows.findIndex((row) => row.some(isFocused));
  const row = rows.at((from + direction) % rows.length);
  const { input } = row[rows[from].findIndex(isFocused)] ?? row.at(-1);
  input.focus();
  input.click();
}
