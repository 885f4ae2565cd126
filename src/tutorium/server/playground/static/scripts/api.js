// Calls to the server. Paths are relative, so the page also works behind a proxy's prefix.

import { askForToken } from "./token.js";

const SLOW_AFTER_MS = 8000;
const BUSY = 429;

let token = null;

export class ServerError extends Error {
  /** `status` is 0 if no answer came. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** One view's calls. `onSlow(true)` says that one is overdue, and `onSlow(false)` that it ended. */
export class Server {
  #onSlow;
  #waiting = new Set();

  constructor(onSlow = () => {}) {
    this.#onSlow = onSlow;
  }

  /** The answer's JSON. If the server wants a token, the visitor is asked until it has one. */
  async call(method, path, { body, session, keepalive } = {}) {
    for (;;) {
      const sent = token;
      const headers = {
        ...(body && { "Content-Type": "application/json" }),
        ...(session && { "X-Session-Id": session }),
        ...(sent && { Authorization: `Bearer ${sent}` }),
      };
      const options = { method, headers, keepalive, body: JSON.stringify(body) };
      const [status, answer] = await this.#exchange(path, options);
      if (status < 300) return answer;
      if (status !== 401) throw new ServerError(reason(status, answer), status);
      if (token === sent) token = await askForToken({ refused: sent !== null });
      if (token === null) throw new ServerError("This server needs its token.", status);
    }
  }

  /** Fails the calls that are under way. */
  stopWaiting() {
    for (const controller of this.#waiting) controller.abort();
  }

  async #exchange(path, options) {
    const controller = new AbortController();
    const timer = setTimeout(() => this.#onSlow(true), SLOW_AFTER_MS);
    this.#waiting.add(controller);
    try {
      const response = await fetch(path, { ...options, signal: controller.signal });
      const isJson = response.headers.get("Content-Type")?.includes("json");
      return [response.status, isJson && response.status !== 204 ? await response.json() : null];
    } catch {
      throw new ServerError("The server does not answer.", 0);
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(controller);
      this.#onSlow(false);
    }
  }
}

function reason(status, answer) {
  if (status === BUSY) return "The server is busy with other visitors.";
  return answer?.detail ?? `The server could not do that (error ${status}).`;
}
