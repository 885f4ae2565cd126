// Shows the view that the address names, and starts each one when it is first seen.

import { GradeView } from "./grade-view.js";
import { LessonView } from "./lesson-view.js";
import { TeachView } from "./teach-view.js";

const VIEWS = new Map([
  ["teach", TeachView],
  ["grade", GradeView],
  ["lesson", LessonView],
]);
const started = new Map();

function show() {
  const asked = location.hash.slice(1);
  const name = VIEWS.has(asked) ? asked : "teach";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === `#${name}` ? "page" : "false");
  }
  for (const section of document.querySelectorAll("[data-view]")) {
    section.hidden = section.dataset.view !== name;
    if (!section.hidden && !started.has(name)) started.set(name, new (VIEWS.get(name))(section));
  }
}

addEventListener("hashchange", show);
show();
