// One episode in a private session.
//
// An episode follows from its seed and its moves. So when the session is lost, a new one is
// opened and the moves are replayed, which brings the student back exactly as they were.

import { call } from "./api.js";

// Sent in place of a released id, since a call without one would reach the shared episode.
const NO_SESSION = "released";

const open = new Set();
addEventListener("pagehide", () => open.forEach((session) => session.release()));

export class Session {
  #mount;
  #setup;
  #moves = [];
  #id = null;

  /** `mount` is "", "explain/" or "lesson/", and `setup` is the arguments of its reset. */
  constructor(mount, setup) {
    this.#mount = mount;
    this.#setup = setup;
  }

  /** Opens a session and plays the episode so far. Gives the last answer. */
  async start() {
    this.#id = (await call("POST", `${this.#mount}sessions`)).session_id;
    open.add(this);
    try {
      let answer;
      for (const [path, body] of [["reset", this.#setup], ...this.#moves]) {
        answer = await this.#call("POST", path, body);
      }
      return answer;
    } catch (error) {
      await this.release();
      throw error;
    }
  }

  /** A call that changes the episode. */
  async move(path, body) {
    const answer = await this.ask("POST", path, body);
    this.#moves.push([path, body]);
    return answer;
  }

  /** A call that does not. */
  async ask(method, path, body) {
    if (this.#id !== null) {
      try {
        return await this.#call(method, path, body);
      } catch (error) {
        if (error.status !== 404) throw error;
      }
    }
    await this.start();
    return this.#call(method, path, body);
  }

  /** Frees the server's slot. The next call takes a new one. */
  async release() {
    const id = this.#id;
    this.#id = null;
    open.delete(this);
    if (id === null) return;
    // If this fails, the session expires by itself.
    await call("DELETE", `${this.#mount}sessions/${id}`, { keepalive: true }).catch(() => {});
  }

  async #call(method, path, body) {
    try {
      return await call(method, this.#mount + path, { body, session: this.#id ?? NO_SESSION });
    } catch (error) {
      // Without the server's own answer there is no telling whether the move was made.
      if ([0, 502, 504].includes(error.status)) await this.release();
      throw error;
    }
  }
}
