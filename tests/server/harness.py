"""A real server on a free loopback port, with a grader that needs no model."""

import json
import threading
from contextlib import contextmanager

from websockets.sync.client import connect as connect_socket

from tests.explanation.fakes import fake_models
from tutorium.errors import ModelError
from tutorium.explanation import Grader
from tutorium.integrations.openenv.client import connect
from tutorium.server import Settings, create_app, serving

PATIENCE = 60  # seconds; only a failing test waits this long
ACTION = {
    "subject": "mathematics",
    "topic": "algebra",
    "activity_type": 1,
    "difficulty": 0,
    "strategy": 0,
}
SOURCE = "A lever turns about a pivot. A longer lever arm needs less force to lift the same load."
TEXT = "Think of a seesaw, which is a lever. Sit far from the pivot and you lift a load with ease."


class ScriptedGrader(Grader):
    """Records its batches, waits while `free` is clear, and fails while `broken` is set."""

    def __init__(self):
        super().__init__(fake_models())
        self.batches, self.broken = [], False
        self.started, self.free = threading.Event(), threading.Event()
        self.free.set()

    def grade_many(self, requests):
        self.batches.append(len(requests))
        self.started.set()
        assert self.free.wait(PATIENCE)
        if self.broken:
            raise ModelError("could not load the NLI model")
        return super().grade_many(requests)


@contextmanager
def running(grader=None, **settings):
    """An HTTP client of a new server."""
    app = create_app(Settings(**settings), grader=grader or ScriptedGrader())
    with serving(app) as url, connect(url, timeout=PATIENCE) as http:
        yield http


def url_of(http):
    return str(http.base_url).rstrip("/")


def private(http, mount=""):
    """The header of a new session."""
    return {"X-Session-Id": http.post(f"{mount}/sessions").json()["session_id"]}


def socket_to(http, path="/ws", **options):
    return connect_socket(url_of(http).replace("http", "ws", 1) + path, proxy=None, **options)


def ask(socket, kind, data=None):
    socket.send(json.dumps({"type": kind, "data": data}))
    return json.loads(socket.recv(PATIENCE))


def eventually(condition):
    pause = threading.Event()
    for _ in range(PATIENCE * 50):
        if result := condition():
            return result
        pause.wait(0.02)
    raise AssertionError("it never happened")
