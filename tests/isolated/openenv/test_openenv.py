"""Our server against OpenEnv's own clients and validator, and against the official MCP client."""

import asyncio
import json
import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from openenv.cli.__main__ import app as openenv_command
from openenv.core import GenericEnvClient
from openenv.core.env_server.types import EnvironmentMetadata, SchemaResponse, State
from openenv.core.mcp_client import MCPToolClient
from openenv.validation.graders.runtime import basic
from openenv.validation.parsers.openenv_yaml import OpenEnvYamlParser
from openenv.validation.runtime.collector import collect_runtime_evidence
from openenv.validation.runtime.contracts import RuntimePlan
from typer.testing import CliRunner

from tests.lesson.playing import action_on
from tests.server.harness import ACTION, TEXT, ScriptedGrader, running, url_of
from tutorium.lesson import LessonEpisode
from tutorium.tutoring import TASKS, Episode

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def http():
    with running() as client:
        yield client


@pytest.fixture
def url(http):
    return url_of(http)


def validate(*arguments):
    run = CliRunner().invoke(openenv_command, ["validate", "--json", *arguments])
    assert run.exit_code == 0, run.output
    return json.loads(run.stdout)


@pytest.mark.parametrize("task", TASKS)
def test_the_generic_client_plays_the_seeded_episode_with_its_metadata(url, task):
    local = Episode(task, 11)
    with GenericEnvClient(base_url=url).sync() as env:
        result = env.reset(task_id=task, seed=11, episode_id="one")
        assert result.observation == local.observation()
        while not result.done:
            result = env.step(ACTION)
            seen = (result.observation, result.reward, result.done, result.metadata)
            assert seen == local.step(ACTION)
        state = State(**env.state())
    assert (state.episode_id, state.step_count) == ("one", local.steps)


def test_a_group_with_one_seed_gets_one_passage_and_its_own_rewards(url):
    async def rollout(text):
        async with GenericEnvClient(base_url=f"{url}/explain") as env:
            passage = (await env.reset(seed=3)).observation["passage"]
            return passage, await env.step({"explanation": text or passage})

    async def group():
        return await asyncio.gather(*map(rollout, (" ", None, TEXT)))

    passages, (blank, copy, _) = zip(*asyncio.run(group()), strict=True)
    assert len(set(passages)) == 1
    assert (blank.reward, blank.done) == (0, True)
    assert copy.metadata["copy_rate"] > 0.9


def test_the_generic_client_plays_a_lesson_past_a_step_of_the_wrong_kind(url):
    local, grader = LessonEpisode(seed=11), ScriptedGrader()
    with GenericEnvClient(base_url=f"{url}/lesson").sync() as env:
        assert env.reset(seed=11).observation == local.observation()
        with pytest.raises(RuntimeError, match="expected an action"):
            env.step({"explanation": TEXT})
        for step in [action_on(local), {"explanation": TEXT}] * 10:
            result, expected = env.step(step), local.step(step, grader)
            seen = (result.observation, result.reward, result.done, result.metadata or {})
            assert seen == expected
    assert result.observation["score"] == local.score


def test_refusals_reach_the_client_and_keep_its_episode(url):
    with GenericEnvClient(base_url=url).sync() as env:
        with pytest.raises(RuntimeError, match="call reset first"):
            env.step(ACTION)
        env.reset(seed=1)
        env.step(ACTION)
        with pytest.raises(RuntimeError, match=r"difficulty: choose from 0 \(easy\)"):
            env.step(ACTION | {"difficulty": 7})
        with pytest.raises(RuntimeError, match="choose from single_subject_mastery"):
            env.reset(task_id="cooking")
        assert env.step(ACTION).observation["step"] == 2


def test_the_client_can_send_the_token():
    with running(token="t") as http:
        url = url_of(http)
        with GenericEnvClient(base_url=url, headers={"Authorization": "Bearer t"}).sync() as env:
            assert env.reset().observation["step"] == 0
        with pytest.raises(ConnectionError, match="401"), GenericEnvClient(base_url=url).sync():
            pass


@pytest.mark.parametrize("mount", ["", "/explain", "/lesson"])
def test_the_validator_passes_the_running_server(http, url, mount):
    report = validate("--url", url + mount)
    assert (report["passed"], report["standard_profile"]) == (True, "openenv-http/1.x")
    assert EnvironmentMetadata(**http.get(f"{mount}/metadata").json()).version
    action = SchemaResponse(**http.get(f"{mount}/schema").json()).action
    assert all(kind["required"] for kind in action.get("anyOf", [action]))


def test_the_validator_passes_the_package(tmp_path):
    # A copy, since the validator reads every file, and a checkout gathers large outputs.
    for name in ("openenv.yaml", "Dockerfile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "server", tmp_path / "server")
    assert validate(str(tmp_path), "--level", "static", "--skip-build")["verdict"] == "pass"


# The collector opens its socket in a way that `websockets` has deprecated.
@pytest.mark.filterwarnings(r"ignore:connect\(\) must be used as a context manager")
@pytest.mark.parametrize(
    ("mount", "options", "turn"),
    [
        ("", {}, [ACTION]),
        ("", {"task_id": "hidden_student", "max_steps": 3}, [ACTION]),
        ("/explain", {}, [{"explanation": TEXT}]),
        ("/lesson", {}, [action_on(LessonEpisode(seed=0)), {"explanation": TEXT}]),
    ],
)
def test_the_validators_runtime_graders_pass(url, mount, options, turn):
    reset = {"episode_id": "probe", "seed": 0, "options": options}
    plan = RuntimePlan(plan_schema_version="1", reset=reset, actions=(turn * 20)[:20])
    subject = SimpleNamespace(
        manifest=OpenEnvYamlParser().parse(ROOT),
        runtime_evidence=collect_runtime_evidence(url + mount, plan, episode_timeout_s=60),
    )
    graders = (
        basic.RewardWellFormedGrader,
        basic.ObservationSchemaGrader,
        basic.StateContractGrader,
    )
    for grader in graders:
        result = grader().run(subject)
        assert result.status.value == "pass", result.evidence


def test_openenvs_tool_client_teaches(url):
    async def teach():
        async with MCPToolClient(base_url=url) as env:
            await env.reset(seed=2)
            names = [tool.name for tool in await env.list_tools()]
            return names, await env.call_tool("teach", **ACTION)

    names, result = asyncio.run(teach())
    assert names == OpenEnvYamlParser().parse(ROOT).capabilities.declared_tools
    assert result == Episode(seed=2).step(ACTION)._asdict()


def test_the_official_mcp_client_teaches(url):
    async def teach():
        async with (
            streamable_http_client(f"{url}/mcp") as (read, write, _),
            ClientSession(read, write) as session,
        ):
            await session.initialize()
            await session.call_tool("start_episode", {"seed": 2})
            return await session.call_tool("teach", ACTION)

    assert asyncio.run(teach()).structuredContent == Episode(seed=2).step(ACTION)._asdict()


def test_the_example_plays_both_environments(url, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["openenv_client.py", url])
    runpy.run_path(str(ROOT / "examples/openenv_client.py"))
    tutoring, explaining, *findings = capsys.readouterr().out.splitlines()
    assert float(tutoring.removeprefix("tutoring score: ")) > 0.5
    assert float(explaining.removeprefix("explanation reward: ")) < 0.5
    assert findings
