"""A stock Firefox, by WebDriver BiDi. Playwright drives only a build of its own."""

import json
import re
import subprocess
from contextlib import contextmanager, suppress

from websockets.sync.client import connect

from tests.server.harness import PATIENCE, eventually

_FIND = """(selector, text) => {
    const visible = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
    const found = visible.find((one) => (one.value || one.textContent).includes(text));
    found?.scrollIntoView({ block: "center" });
    return found;
}"""


class RefusedError(Exception):
    pass


@contextmanager
def launched(path, profile):
    """Gives a function that sends one command and returns its result."""
    log = profile / "log"
    command = [path, "--headless", "--remote-debugging-port=0", "--profile", profile]
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as process:
        try:
            address = eventually(lambda: re.search(r"listening on (\S+)\n", log.read_text()))[1]
            with connect(f"{address}/session", proxy=None, open_timeout=PATIENCE) as socket:

                def send(method, **params):
                    socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                    answer = json.loads(socket.recv(PATIENCE))
                    if answer["type"] != "success":
                        raise RefusedError(answer)
                    return answer["result"]

                send("session.new", capabilities={})
                yield send
        finally:
            process.terminate()


class Tab:
    def __init__(self, send):
        self._send = send
        self._id = send("browsingContext.create", type="tab")["context"]

    def go(self, url):
        self._send("browsingContext.navigate", context=self._id, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._id, wait="complete")

    def back(self):
        self._send("browsingContext.traverseHistory", context=self._id, delta=-1)

    def sees(self, selector, text=""):
        """Waits for a visible element whose value or content holds `text`."""
        call = {
            "functionDeclaration": _FIND,
            "arguments": [{"type": "string", "value": value} for value in (selector, text)],
            "target": {"context": self._id},
            "awaitPromise": False,
        }

        def find():
            with suppress(RefusedError):  # between two documents there is nothing to ask
                return self._send("script.callFunction", **call)["result"].get("sharedId")

        return eventually(find)

    def click(self, selector, text=""):
        origin = {"type": "element", "element": {"sharedId": self.sees(selector, text)}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [move, *presses])

    def type(self, selector, text):
        self.click(selector)
        kinds = ("keyDown", "keyUp")
        self._act("key", [{"type": kind, "value": key} for key in text for kind in kinds])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._id, actions=[source])
