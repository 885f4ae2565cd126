// A private session on the server, which is opened again whenever it is found missing.

import { Server } from "./api.js";

// Sent in place of a released id, since a call without one would reach the shared episode.
const NO_SESSION = "released";
// Without the server's own refusal there is no telling whether a move was made.
const UNCERTAIN = [0, 500, 502, 504];
const CLOSING_MS = 5000;

const open = new Set();
addEventListener("pagehide", () => open.forEach((session) => session.release()));
let closing = Promise.resolve();

export class Session {
  #server;
  #mount;
  #prepare;
  #id = null;

  /** `mount` is an environment's path, such as "lesson/". `prepare` fills each new session. */
  constructor(server, mount, prepare) {
    this.#server = server;
    this.#mount = mount;
    this.#prepare = prepare;
  }

  /** Gives what `prepare` does. */
  async start() {
    await closing; // on a full server, the slot just given up is the only one
    this.#id = (await this.#server.call("POST", `${this.#mount}sessions`)).session_id;
    open.add(this);
    try {
      return await this.#prepare(this);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** A call, in a new session if need be. */
  async ask(method, path, body) {
    if (this.#id !== null) {
      try {
        return await this.send(method, path, body);
      } catch (error) {
        if (error.status !== 404) throw error;
      }
    }
    await this.start();
    return this.send(method, path, body);
  }

  /** A call in the session as it is. */
  async send(method, path, body) {
    const session = this.#id ?? NO_SESSION;
    try {
      return await this.#server.call(method, this.#mount + path, { body, session });
    } catch (error) {
      if (UNCERTAIN.includes(error.status)) this.release();
      throw error;
    }
  }

  /** Frees the server's slot. If that fails, the session expires by itself. */
  release() {
    if (this.#id === null) return;
    const path = `${this.#mount}sessions/${this.#id}`;
    this.#id = null;
    open.delete(this);
    const closed = new Server().call("DELETE", path, { keepalive: true }).catch(() => {});
    closing = Promise.race([closed, new Promise((resolve) => setTimeout(resolve, CLOSING_MS))]);
  }
}
