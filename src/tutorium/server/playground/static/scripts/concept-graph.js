// The passage's concepts, prerequisites at the top, as the server has laid them out.

import { html, svg } from "./dom.js";

const LINE_HEIGHT = 16;
const ARROW = 7;

export function conceptGraph({ width, height, nodes, edges }) {
  const key = html(
    "ul",
    { class: "legend" },
    html("li", { class: "named" }, "Named in the explanation"),
    html("li", { class: "unnamed" }, "Not named"),
  );
  const head = html("div", { class: "card-head" }, html("h2", {}, "Concept graph"), key);
  if (nodes.length === 0) return [head, html("p", { class: "note" }, "No concepts were found.")];
  const frame = { width, height, viewBox: `0 0 ${width} ${height}` };
  const image = { role: "img", "aria-label": inWords(nodes, edges) };
  const drawing = svg("svg", { ...frame, ...image }, edges.map(arrow), nodes.map(box));
  return [
    head,
    html("div", { class: "graph", tabindex: 0 }, drawing),
    edges.length > 0 && html("p", { class: "note" }, "An arrow leads from a prerequisite."),
  ];
}

function inWords(nodes, edges) {
  const concepts = nodes.map(({ name, named }) => (named ? name : `${name} (not named)`));
  const order = edges.map(({ earlier, later }) => `${earlier} before ${later}`);
  return [`Concepts: ${concepts.join(", ")}`, ...order].join(". ");
}

function arrow({ points }) {
  const [tipX, tipY] = points.at(-1);
  const stops = [...points.slice(1, -1), [tipX, tipY - ARROW]];
  const curves = stops.map(([x, y], place) => {
    const [fromX, fromY] = points[place];
    const middle = (fromY + y) / 2;
    return `C${fromX} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return [
    svg("path", { class: "edge", d: `M${points[0]}${curves.join("")}` }),
    svg("path", { class: "head", d: `M${tipX} ${tipY}l-4 -${ARROW}h8z` }),
  ];
}

function box({ name, lines, x, y, width, height, named, definition }) {
  const first = y + (height - LINE_HEIGHT * (lines.length - 1)) / 2;
  return svg(
    "g",
    { class: named ? "concept named" : "concept unnamed" },
    svg("title", {}, definition ?? name),
    svg("rect", { x, y, width, height, rx: 7 }),
    lines.map((line, row) => svg("text", { x: x + width / 2, y: first + row * LINE_HEIGHT }, line)),
  );
}
