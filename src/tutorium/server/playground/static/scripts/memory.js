// What this tab remembers through a reload, or a visit to another page.

// The number rises when what is stored changes its shape.
const PREFIX = `tutorium 1 ${location.pathname} `;
const WRITE_AFTER_MS = 500;

const values = new Map();
const unwritten = new Set();

export function recall(name) {
  if (!values.has(name)) values.set(name, read(name));
  return values.get(name);
}

/** `value` is plain JSON, and null forgets. */
export function remember(name, value) {
  values.set(name, value);
  if (!unwritten.has(name)) setTimeout(write, WRITE_AFTER_MS);
  unwritten.add(name);
}

function read(name) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name));
  } catch {
    return null; // the browser blocks storage
  }
}

function write() {
  for (const name of unwritten) {
    try {
      sessionStorage.setItem(PREFIX + name, JSON.stringify(values.get(name)));
      unwritten.delete(name);
    } catch {
      // Storage is full or blocked, so the browser will ask before the page is left.
    }
  }
}

addEventListener("pagehide", write);
addEventListener("beforeunload", (event) => {
  write();
  if (unwritten.size > 0) event.preventDefault();
});
