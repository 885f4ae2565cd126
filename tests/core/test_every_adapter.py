"""Every environment, played through each adapter, equals its local episode.

tests/isolated plays them through the real OpenEnv, verifiers, prime, TRL, Inspect, verl and
skyrl-gym.
"""

import asyncio
import inspect
import json
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.core.playing import PROTOCOLS, QUIZ, SPECS, as_reply, called, played, quiz_installed
from tests.mocks.commands import read_rows
from tests.mocks.openai_server import Failure, OpenAIServer
from tests.server.harness import ScriptedGrader, running
from tutorium.cli import main
from tutorium.core import Setup, registry
from tutorium.errors import EpisodeStateError, InputError, ModelError
from tutorium.explanation.options import GraderOptions
from tutorium.integrations import episodes, grading
from tutorium.integrations.trl import ToolEnv, episode_dataset, rows

GRADER = ScriptedGrader()
only_graded = pytest.mark.parametrize("spec", [s for s in SPECS if s.graded], ids=lambda s: s.id)
each_protocol = pytest.mark.parametrize("protocol", PROTOCOLS)


@pytest.fixture(scope="module")
def http(quiz):
    with running(GRADER) as client:
        yield client


@pytest.fixture(autouse=True)
def fakes(monkeypatch, tmp_path):
    monkeypatch.setattr(GraderOptions, "grader", lambda _: GRADER)
    monkeypatch.setattr(GRADER, "broken", False)
    monkeypatch.setattr(rows, "as_dataset", list)
    monkeypatch.chdir(tmp_path)
    grading.shared_queue.cache_clear()
    yield
    grading.shared_queue.cache_clear()


def local(spec, purpose="train"):
    episode = Setup(spec, purpose).start(7)
    return episode.observation(), played(spec, episode, GRADER), episode


def tool_env(spec):
    class Env(ToolEnv, environment=spec.id):
        pass

    env = Env()
    env.reset(**episode_dataset(spec.id, 1, seed=7)[0])
    return env


def evaluated(spec, server, capsys):
    flags = ["--task", spec.tasks[0].id, "--policy", "llm", "--base-url", server.url]
    status = main(["eval", *flags, "--seed", "7", "--episodes", "1", "--json", "--out", "o.jsonl"])
    return status, json.loads(capsys.readouterr().out or "null")


@each_protocol
def test_the_wire_equals_the_local_episode_and_a_refusal_changes_nothing(spec, http, protocol):
    first, steps, _ = local(spec)
    with protocol(http, spec) as send:
        with pytest.raises(InputError, match="sede"):
            send("reset", {"sede": 7})
        assert send("reset", {"seed": 7})["observation"] == first
        for (tool, action), result in steps:
            with pytest.raises(InputError):
                send("step", dict.fromkeys(action, ()), tool)
            assert send("step", action, tool) == json.loads(json.dumps(result._asdict()))
        with pytest.raises(EpisodeStateError, match="over"):
            send("step", action, tool)


@only_graded
@each_protocol
def test_on_the_wire_a_failure_is_never_a_score_and_the_step_can_be_repeated(spec, http, protocol):
    *earlier, ((tool, action), last) = local(spec)[1]
    with protocol(http, spec) as send:
        send("reset", {"seed": 7})
        for (name, arguments), _ in earlier:
            send("step", arguments, name)
        GRADER.broken = True
        with pytest.raises(ModelError, match="could not load"):
            send("step", action, tool)
        GRADER.broken = False
        assert send("step", action, tool)["observation"]["score"] == last.info["score"]


def test_trl_gets_a_tool_for_each_action_and_the_local_score(spec):
    env, (_, steps, episode) = tool_env(spec), local(spec)
    methods = {name for name, _ in inspect.getmembers(env, inspect.ismethod) if name[0] != "_"}
    assert methods == {"reset", "get_reward", *spec.actions}
    for (tool, action), _ in steps:
        assert list(inspect.signature(getattr(env, tool)).parameters) == list(action)
        with pytest.raises(InputError):
            called(getattr(env, tool), **dict.fromkeys(action, ()))
        called(getattr(env, tool), **action)
    with pytest.raises(EpisodeStateError):
        called(getattr(env, tool), **action)
    assert env.get_reward() == episode.score
    assert tool_env(spec).get_reward() == Setup(spec, "train").start(7).abandon()


@only_graded
def test_in_trl_a_failure_is_never_a_score(spec):
    env, (_, steps, _) = tool_env(spec), local(spec)
    GRADER.broken = True
    with pytest.raises(ModelError):
        for (tool, action), _ in steps:
            called(getattr(env, tool), **action)
    GRADER.broken = False
    with pytest.raises(ModelError):
        env.get_reward()


@pytest.mark.parametrize("purpose", ["train", "test"])
def test_a_row_for_verl_and_skyrl_starts_the_local_episode_of_its_purpose(spec, purpose):
    *_, row = episodes.episode_rows(spec.id, purpose, 2, {})
    setup = Setup(spec, purpose)
    episode = setup.start(setup.seeds(purpose).start + 1)
    chat = episodes.chat_of(row["reward_model"]["ground_truth"], grading.TrainerGrading().grade)
    assert (row["prompt"], chat.episode.state()) == (chat.opening(), episode.state())
    for (_, action), _ in played(spec, episode, GRADER):
        asyncio.run(chat.reply(as_reply(action)))
    assert (chat.episode.done, chat.episode.score) == (True, episode.score)


def test_eval_fails_without_a_score_and_goes_on_to_the_local_one(spec, capsys):
    _, steps, episode = local(spec, "test")
    *replies, last = (as_reply(action) for (_, action), _ in steps)
    script = iter([*replies, Failure(400), last])
    with OpenAIServer(lambda _: next(script)) as server:
        assert evaluated(spec, server, capsys) == (1, None)
        status, report = evaluated(spec, server, capsys)
    assert (status, report["score"]["mean"], report["steps"]) == (0, episode.score, len(steps))
    assert report["return"]["mean"] == episode.total_reward
    assert report["versions"]["environment"] == f"{spec.id}-{spec.version}"
    [row] = read_rows(".", "*")
    assert (row["seed"], row["score"]) == (7, episode.score)


@pytest.mark.parametrize("name", registry.BUNDLED)
def test_verifiers_and_prime_find_a_module_and_prime_a_checkout_for_each_id(name):
    module = name.replace("-", "_")
    assert find_spec(module)
    assert (QUIZ.parent / "environments" / module / "pyproject.toml").exists()


def test_an_installed_package_adds_its_task_and_its_flags(tmp_path):
    assert len((QUIZ / "quiz_env.py").read_text().splitlines()) < 60
    path = os.pathsep.join([*quiz_installed(tmp_path), os.getenv("PYTHONPATH", "")])
    with OpenAIServer('{"level": 3}') as server:
        flags = ["--task", "quiz", "--questions", "2", "--base-url", server.url]
        result = subprocess.run(
            [sys.executable, "-m", "tutorium", "eval", *flags],
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
            text=True,
        )
    assert "questions: 2, episodes: 5" in result.stdout, result.stderr
    assert len(server.requests) == 10
