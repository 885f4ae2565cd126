// The map and the method, which together choose an action. The choice is kept with the student.

import { MasteryMap } from "./mastery-map.js";
import { MethodPicker } from "./method.js";

export class Chooser {
  map;
  method;
  #root;
  #room;

  constructor(parts, room) {
    this.#root = parts.map;
    this.#room = room;
    this.method = new MethodPicker(parts.method);
    for (const part of [parts.map, parts.method]) {
      part.addEventListener("change", () => {
        room.record.choice = this.action;
        room.keep();
      });
    }
  }

  get action() {
    return this.method.actionOn(this.map.chosen);
  }

  /** Draws the map of the classroom's student. */
  meet(topics, { bySubject }) {
    const { choice, outline } = this.#room.record;
    const onChoose = (topic) => this.method.showTopic(topic);
    this.map = new MasteryMap(this.#root, topics, { bySubject, onChoose });
    this.method.hidden = !outline.opening.masteries;
    this.choose(choice);
  }

  choose(action) {
    if (!action) return;
    this.map.choose(action);
    this.method.choose(action);
  }
}
