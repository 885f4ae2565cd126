// The score over the episode, one line a teacher.

import { badge, html, show, svg } from "./dom.js";
import { decimal, decimalsFor } from "./format.js";

const MARGIN = { left: 34, right: 10, top: 10, bottom: 22 };
const LEVELS = [0, 0.5, 1];
const COLOURS = 8;

export class Chart {
  #root;
  #legend;
  #data = null;

  constructor(root, legend) {
    this.#root = root;
    this.#legend = legend;
    // Drawn at its real size, so that the text stays readable on a phone.
    new ResizeObserver(() => this.#draw()).observe(root);
  }

  /** Each line is `{name, colour, scores, done}`; `scores` maps a step to the score after it. */
  update(lines, { budget, target, remark }) {
    this.#data = { lines, budget, target, remark };
    show(this.#legend, legend(lines, target));
    this.#draw();
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#root;
    if (!this.#data || width === 0) return;
    const { lines, budget, target, remark } = this.#data;
    const x = (step) => MARGIN.left + (step / budget) * (width - MARGIN.left - MARGIN.right);
    const y = (score) => MARGIN.top + (1 - score) * (height - MARGIN.top - MARGIN.bottom);
    const rule = (score, kind) =>
      svg("line", { class: kind, x1: x(0), x2: x(budget), y1: y(score), y2: y(score) });
    const text = (content, left, top, anchor) =>
      svg("text", { x: left, y: top, "text-anchor": anchor }, content);
    const ticks = new Set([0, Math.round(budget / 2), budget]);
    const drawing = svg(
      "svg",
      { width, height, "aria-hidden": "true" },
      LEVELS.map((level) => [rule(level, "grid"), text(level, x(0) - 8, y(level) + 4, "end")]),
      Array.from(ticks, (step) => text(step, x(step), height - 4, "middle")),
      rule(target, "target"),
      text(`target ${decimal(target)}`, x(0) + 6, y(target) - 6, "start"),
      remark && text(remark, x(budget / 2), y(0.2), "middle"),
      lines.map((line) => trace(line, x, y)),
    );
    show(this.#root, drawing);
  }
}

function colourOf({ colour }) {
  return `var(--series-${colour % COLOURS})`;
}

function trace(line, x, y) {
  const points = Object.entries(line.scores).map(([step, score]) => [x(step), y(score)]);
  if (points.length === 0) return null;
  const [cx, cy] = points.at(-1);
  return svg(
    "g",
    { class: "trace", "--colour": colourOf(line) },
    svg("polyline", { points: points.join(" ") }),
    svg("circle", { cx, cy, r: 4 }),
  );
}

/** Finished runs come first, the best leading. Only they can win, since a score can also fall. */
function legend(lines, target) {
  const entries = lines.map((line) => ({ ...line, score: Object.values(line.scores).at(-1) }));
  entries.sort((a, b) => b.done - a.done || (b.score ?? -1) - (a.score ?? -1));
  const finals = entries.filter(({ done }) => done).map(({ score }) => score);
  const digits = decimalsFor([target, ...finals]);
  const title = finals[0] === finals[1] ? "joint best" : "best";
  return entries.map(({ name, colour, done, score }) =>
    html(
      "li",
      { "--colour": colourOf({ colour }) },
      `${name} `,
      score !== undefined && html("b", {}, score.toFixed(done ? digits : 2)),
      !done && html("span", { class: "note" }, score === undefined ? "not finished" : " so far"),
      done && finals.length > 1 && score === finals[0] && [" ", badge("good", title)],
    ),
  );
}
