"""For the checks of every environment: a tutor for each, and the protocols behind one call."""

import asyncio
import inspect
import json
import tomllib
from contextlib import contextmanager
from unittest import mock

from examples.quiz_env.quiz_env import QuizEnvironment
from tests.lesson.playing import METHOD
from tests.mocks.commands import EXAMPLES
from tests.server.harness import TEXT, ask, private, socket_to, url_of
from tutorium.core import environments, registry
from tutorium.core.replies import text_field
from tutorium.errors import EpisodeStateError, InputError, ModelError
from tutorium.integrations.openenv import Client

SPECS = [*environments(), QuizEnvironment]
QUIZ = EXAMPLES / "quiz_env"


def next_call(spec, seen):
    """The tool and arguments of a valid step. An environment of plain text needs no case here."""
    if spec.id == "adaptive-tutor-env":
        return "teach", {"subject": "mathematics", "topic": "algebra", **METHOD}
    if spec.id == "quiz-env":
        return "ask", {"level": 3}
    if seen.get("expects") == "action":
        return "choose", seen["topics"][0] | METHOD
    tool = next(name for name, action in spec.actions.items() if text_field(action))
    return tool, {text_field(spec.actions[tool]): TEXT}


def as_reply(arguments):
    first, *others = arguments.values()
    return first if isinstance(first, str) and not others else json.dumps(arguments)


def played(spec, episode, grader):
    """Each call to the end of the episode, with its result."""
    steps = []
    while not episode.done:
        call = next_call(spec, episode.observation())
        steps.append((call, episode.step(call[1], grader)))
    return steps


@contextmanager
def quiz_registered():
    with mock.patch.dict(registry._registered):
        yield registry.register(QuizEnvironment)


def quiz_installed(folder):
    """What to add to PYTHONPATH for a process to find the example as pip would have left it."""
    project = tomllib.loads((QUIZ / "pyproject.toml").read_text())["project"]
    info = folder / "site" / "quiz_env-0.1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: quiz-env\nVersion: 0.1.0\n")
    [(group, points)] = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {place}" for name, place in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    return [str(info.parent), str(QUIZ)]


def called(tool, **arguments):
    """One of a `ToolEnv`'s tools, as TRL calls it."""
    result = tool(**arguments)
    return asyncio.run(result) if inspect.iscoroutine(result) else result


# Each protocol as a function of a message's kind and data. A refusal raises its local error.


@contextmanager
def over_http(http, spec):
    session = private(http, spec.path)

    def send(kind, data, tool=None):
        body = {"action": data} if kind == "step" else data
        response = http.post(f"{spec.path}/{kind}", json=body, headers=session)
        if not response.is_success:
            errors = {409: EpisodeStateError, 422: InputError, 503: ModelError}
            raise errors[response.status_code](response.json()["detail"])
        return response.json()

    yield send


@contextmanager
def over_the_client(http, spec):
    def send(kind, data, tool=None):
        result = client.step(data) if kind == "step" else client.reset(**data)
        return result.model_dump(mode="json", exclude_unset=True)

    with Client(url_of(http), spec.id) as client:
        yield send


class RefusedError(EpisodeStateError, ModelError):
    """On a socket and in MCP, a refusal does not say of which kind it is."""


@contextmanager
def over_a_socket(http, spec):
    def send(kind, data, tool=None):
        reply = ask(socket, kind, data)
        if reply["type"] == "error":
            raise RefusedError(reply["data"]["message"])
        return {"info": reply["data"].pop("metadata"), **reply["data"]}

    with socket_to(http, f"{spec.path}/ws") as socket:
        yield send


@contextmanager
def over_mcp(http, spec):
    session = private(http, spec.path)

    def send(kind, data, tool="start_episode"):
        params = {"name": tool, "arguments": data}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        reply = http.post(f"{spec.path}/mcp", json=body, headers=session).json()
        if "error" in reply or reply["result"]["isError"]:
            raise RefusedError(str(reply))
        return reply["result"]["structuredContent"]

    yield send


PROTOCOLS = (over_http, over_the_client, over_a_socket, over_mcp)
