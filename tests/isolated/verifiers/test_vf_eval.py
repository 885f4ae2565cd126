"""The real `vf-eval`. It exits 0 even when every rollout fails, so these tests read its traces."""

import os
from collections import Counter

import pytest
from verifiers.v1.utils.loaders import load_taskset, taskset_config_type

from tests.core.playing import SPECS, as_reply, played, quiz_installed
from tests.explanation.fakes import fake_models
from tests.mocks.commands import (
    ABOUT_TIDES,
    BREAKS_THE_GRADER,
    EXAMPLES,
    FAKE_MODELS,
    TIDES,
    YEAST,
    expected_figures,
    first_sentence,
    read_rows,
    reasons_first,
    run,
    write_course,
)
from tests.mocks.openai_server import Failure, Finished, OpenAIServer
from tutorium.core import Setup
from tutorium.explanation import Grader
from tutorium.teaching import Passages, grade_request, messages_for

EXAMPLE = EXAMPLES / "vf_eval.sh"


def traces(folder):
    return [trace for row in read_rows(folder, "outputs/*/traces.jsonl") for trace in row["traces"]]


def test_the_example_reports_every_metric_and_uploads_nothing(tmp_path):
    with OpenAIServer(first_sentence, key="mock-key") as server:
        result = run([EXAMPLE], server, tmp_path)
    assert result.returncode == 0, result.stderr
    assert server.calls == [("POST", "/v1/chat/completions")] * 15

    excerpts = Passages(split="test").excerpts[:5]
    assert len({excerpt.subject for excerpt in excerpts}) == 5
    for request in server.requests:
        assert request["messages"] in [messages_for(excerpt.text) for excerpt in excerpts]
        assert (request["temperature"], request["max_tokens"]) == (0.7, 1024)
        assert "tools" not in request

    found = traces(tmp_path)
    assert Counter(trace["task"]["data"]["id"] for trace in found) == {e.id: 3 for e in excerpts}
    grader = Grader(fake_models())
    for trace in found:
        excerpt = Passages().find(trace["task"]["data"]["id"])
        reply = first_sentence({"messages": messages_for(excerpt.text)})
        [grade] = grader.grade_many([grade_request(excerpt, reply)])
        assert trace["ok"]
        assert trace["rewards"]["explanation_reward"]["score"] == grade.reward > 0
        assert trace["metrics"] == expected_figures(grade)
        assert trace["info"]["versions"] == grader.versions() | {"environment": "teaching-env-v1"}


def test_a_course_brings_its_own_graph_and_a_failure_gets_no_reward(tmp_path):
    course = write_course(tmp_path, TIDES, YEAST)
    replies = iter(
        [BREAKS_THE_GRADER, Failure(400), Failure(429), f"<think>Not gravity.</think>{ABOUT_TIDES}"]
    )
    with OpenAIServer(lambda _: next(replies)) as server:
        flags = ["--env.taskset.course", course, "--max-concurrent", 1, "--no-rich"]
        result = run([EXAMPLE, *flags], server, tmp_path)

    broken, refused, graded = traces(tmp_path)
    assert "the embedder broke" in broken["errors"][-1]["message"], result.stderr
    for trace in (broken, refused):
        assert not trace["ok"]
        assert not any(trace.get("rewards", {}).values())
        assert not trace.get("metrics")
    graph = {name: TIDES[name] for name in ("concepts", "prerequisites")}
    grade = Grader(fake_models()).grade(TIDES["text"], ABOUT_TIDES, "physics", **graph)
    assert graded["rewards"]["explanation_reward"]["score"] == grade.reward


def test_a_grader_that_cannot_load_stops_the_run_before_any_request(tmp_path):
    with OpenAIServer(ABOUT_TIDES) as server:
        result = run(
            [EXAMPLE, "--no-rich"], server, tmp_path, real_models=True, TUTORIUM_MODELS="missing"
        )
    assert result.returncode != 0
    assert "missing" in result.stderr.splitlines()[-1]
    assert server.calls == []


def test_reasoning_earns_nothing_and_a_filtered_reply_is_no_score(tmp_path):
    closed, filtered = f"No.</think>{ABOUT_TIDES}", Finished(ABOUT_TIDES, "content_filter")
    instead = iter([closed, f"[THINK]{ABOUT_TIDES}", filtered])
    course = write_course(tmp_path, TIDES)
    flags = ["--env.taskset.course", course, "-r", 4, "--max-concurrent", 1, "--no-rich"]
    with OpenAIServer(lambda request: next(instead, None) or reasons_first(request)) as server:
        result = run([EXAMPLE, *flags], server, tmp_path)
    closed, tagged, filtered, cut = traces(tmp_path)
    assert (filtered["ok"], filtered.get("rewards") or None) == (False, None), result.stderr
    [grade] = Grader(fake_models()).grade_many([grade_request(*Passages(course), ABOUT_TIDES)])
    rewards = [one["rewards"]["explanation_reward"]["score"] for one in (closed, tagged, cut)]
    assert rewards == [grade.reward, 0, 0]


@pytest.mark.parametrize("name", ["teaching-env", "lesson-env"])
def test_outside_vf_eval_a_taskset_is_for_training(name):
    taskset = load_taskset(taskset_config_type(name)(id=name))
    assert taskset.setup(taskset.config.purpose).reset.split == "train"
    held_out = {excerpt.id for excerpt in Passages(split="test")} | {"0"}
    assert not held_out & {task.data.id for task in taskset.take(150)}


@pytest.mark.parametrize(
    ("name", "choices"),
    [
        ("adaptive-tutor-env", {"task_id": "multi_subject_balance", "max_steps": 3}),
        ("quiz-env", {"questions": 2}),
    ],
)
def test_the_simulator_and_an_outside_package_score_as_they_do_locally(tmp_path, name, choices):
    [spec] = (spec for spec in SPECS if spec.id == name)
    episode = Setup(spec, "test", **choices).start(0)
    replies = iter([as_reply(action) for (_, action), _ in played(spec, episode, None)])
    flags = [f"--env.taskset.{key.replace('_', '-')}={value}" for key, value in choices.items()]
    path = os.pathsep.join([FAKE_MODELS["PYTHONPATH"], *quiz_installed(tmp_path)])
    with OpenAIServer(lambda _: next(replies)) as server:
        flags += ["--client.base-url", server.url, "--client.api-key-var", "OPENAI_API_KEY"]
        command = ["vf-eval", name, "-m", "mock", "-n", 1, "--no-rich", *flags]
        result = run(command, server, tmp_path, PYTHONPATH=path)
    assert result.returncode == 0, result.stderr
    [trace] = traces(tmp_path)
    assert trace["rewards"]["score"]["score"] == episode.score
