// Calls to the server. Paths are relative, so the page also works behind a proxy's prefix.

import { askForToken } from "./token.js";

let token = null;

export class ServerError extends Error {
  /** `status` is 0 if no answer came. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** The answer's JSON. If the server wants a token, the visitor is asked until it has one. */
export async function call(method, path, { body, session, keepalive } = {}) {
  for (;;) {
    const sent = token;
    const headers = {
      ...(body && { "Content-Type": "application/json" }),
      ...(session && { "X-Session-Id": session }),
      ...(sent && { Authorization: `Bearer ${sent}` }),
    };
    const [status, answer] = await exchange(path, { method, headers, keepalive, body: json(body) });
    if (status < 300) return answer;
    if (status !== 401) throw new ServerError(answer?.detail ?? `HTTP error ${status}`, status);
    if (token === sent) token = await askForToken({ refused: sent !== null });
    if (token === null) throw new ServerError("This server needs its token.", status);
  }
}

async function exchange(path, options) {
  try {
    const response = await fetch(path, options);
    const isJson = response.headers.get("Content-Type")?.includes("json");
    return [response.status, isJson && response.status !== 204 ? await response.json() : null];
  } catch {
    throw new ServerError("The server does not answer.", 0);
  }
}

/** Half of a surrogate pair, which a paste can leave behind, is not valid JSON to the server. */
function json(body) {
  return JSON.stringify(body, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
}
