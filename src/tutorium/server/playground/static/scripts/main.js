// Shows the view that the address names, and starts each one when it is first seen.

import { DialogueView } from "./dialogue-view.js";
import { ignoreRepeatedPresses } from "./dom.js";
import { GradeView } from "./grade-view.js";
import { LessonView } from "./lesson-view.js";
import { TeachView } from "./teach-view.js";

const VIEWS = new Map([
  ["teach", TeachView],
  ["grade", GradeView],
  ["lesson", LessonView],
  ["dialogue", DialogueView],
]);
const started = new Map();

function show() {
  if (!VIEWS.has(location.hash.slice(1).split("?")[0])) history.replaceState(null, "", "#teach");
  const [name, query] = location.hash.slice(1).split("?");
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === `#${name}` ? "page" : "false");
  }
  for (const section of document.querySelectorAll("[data-view]")) {
    section.hidden = section.dataset.view !== name;
    if (!section.hidden && !started.has(name)) started.set(name, new (VIEWS.get(name))(section));
  }
  started.get(name).open(query);
}

ignoreRepeatedPresses(document);
addEventListener("hashchange", show);
show();
