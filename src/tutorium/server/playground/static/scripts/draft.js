// What the visitor is writing to a student.

import { ServerError } from "./api.js";

/** Shown like the server's own refusals, which trying again would not mend. */
export function refusal(message) {
  return new ServerError(message, 422);
}

/** Gives `text`, unless it has no words or is over `limit`, counted in code points as in Python. */
export function readable(text, name, limit) {
  if (!/[\p{L}\p{N}]/u.test(text)) throw refusal(`The ${name} has no words yet.`);
  const { length } = Array.from(text);
  if (length <= limit) return text;
  const [has, most] = [length, limit].map((count) => count.toLocaleString("en"));
  throw refusal(`The ${name} has ${has} characters. Shorten it to ${most} or fewer.`);
}

/** A text area whose content is kept with the classroom's student. */
export class Draft {
  #box;
  #room;

  constructor(box, room) {
    this.#box = box;
    this.#room = room;
    box.addEventListener("input", () => {
      room.record.draft = box.value;
      room.keep();
    });
  }

  /** The text to send. The box's name is that of its limit. */
  read() {
    const { value, name } = this.#box;
    return readable(value, name, this.#room.choices.limits[name]);
  }

  /** What was typed while `sent` was on its way. An edit within it leaves the whole text. */
  since(sent) {
    const { value } = this.#box;
    return value.startsWith(sent) ? value.slice(sent.length).trimStart() : value;
  }

  write(text = this.#room.record.draft) {
    this.#box.value = this.#room.record.draft = text;
  }
}
