"""A scriptable OpenAI-compatible server on loopback."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Failure:
    """Return one from a script to answer with an HTTP error."""

    status: int
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})
    message: str = "scripted"


@dataclass
class Finished:
    """Return one from a script to end a reply for another reason than `stop`."""

    content: object
    finish_reason: str


class OpenAIServer:
    """`script` is the reply's text, or a function from the request's body to text or a Failure.

    Use it in a `with` block. `requests` and `keys` record the chats that arrived, and `calls` the
    method and path of every request. `pages` maps further paths to the document that a GET finds.
    """

    def __init__(self, script, key=None):
        self.script, self.key = script, key
        self.requests, self.keys, self.calls = [], [], []
        self.pages, self.headers = {}, []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, body, key):
        self.requests.append(body)
        self.keys.append(key)
        if self.key is not None and key != self.key:
            return Failure(401)
        return self.script(body) if callable(self.script) else self.script


class _Server(ThreadingHTTPServer):
    request_queue_size = 256  # an evaluation opens all its connections at once


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mock = self.server.mock
        mock.calls.append(("GET", self.path))
        if self.path.startswith("/v1/models/"):
            return self._send(200, {"id": self.path.removeprefix("/v1/models/"), "object": "model"})
        if self.path in mock.pages:
            return self._send(200, mock.pages[self.path])
        return self._send(404, {"error": {"message": "no such route"}})

    def do_POST(self):
        self.server.mock.calls.append(("POST", self.path))
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.path.endswith("/chat/completions"):
            return self._send(404, {"error": {"message": "no such route"}})
        body = json.loads(data)
        self.server.mock.headers.append(dict(self.headers))
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        reply = self.server.mock.answer(body, key)
        if isinstance(reply, Failure):
            return self._send(reply.status, {"error": {"message": reply.message}}, reply.headers)
        reply = reply if isinstance(reply, Finished) else Finished(reply, "stop")
        message = {"role": "assistant", "content": reply.content}
        completion = {
            "id": "chatcmpl-mock",
            "object": "chat.completion",
            "created": 0,
            "model": body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
        return self._send(200, completion)

    def _send(self, status, document, headers=None):
        data = json.dumps(document).encode()
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
