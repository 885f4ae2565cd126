"""The real `prime eval run`, with the mock as both its inference service and its hub."""

import json
import math
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.explanation.fakes import fake_models
from tests.mocks.commands import (
    ABOUT_TIDES,
    BREAKS_THE_GRADER,
    EXAMPLES,
    TIDES,
    YEAST,
    expected_figures,
    first_sentence,
    read_rows,
    reasons_first,
    run,
    write_course,
)
from tests.mocks.openai_server import Failure, OpenAIServer
from tutorium.explanation import METRICS, Grader
from tutorium.teaching import Passages, grade_request, messages_for

COMMAND = ["prime", "eval", "run", "teaching-env"]
RESULTS = "**/outputs/evals/*/*/results.jsonl"


def assert_nothing_was_uploaded(server):
    assert {path for method, path in server.calls if method == "POST"} == {"/v1/chat/completions"}


@pytest.mark.slow
def test_without_flags_five_passages_get_three_rollouts_from_the_real_grader(tmp_path):
    with OpenAIServer("Things change for a reason.") as server:
        result = run(COMMAND, server, tmp_path, real_models=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert_nothing_was_uploaded(server)

    rows = read_rows(tmp_path, RESULTS)
    assert list(Counter(row["example_id"] for row in rows).values()) == [3] * 5
    for row in rows:
        assert row.get("error") is None
        assert 0 < row["reward"] < 0.3
        assert set(METRICS) <= set(row["metrics"])
        assert Grader().versions().items() <= row["info"]["versions"].items()


def test_a_grader_failure_stops_the_run_and_saves_no_reward(tmp_path):
    with OpenAIServer(BREAKS_THE_GRADER) as server:
        result = run(COMMAND, server, tmp_path)
    assert result.returncode != 0
    assert "the embedder broke" in result.stdout + result.stderr
    assert not any(path.read_text() for path in tmp_path.glob(RESULTS))


def test_the_example_takes_flags_and_neither_runs_a_namesake_nor_uploads(tmp_path):
    course = write_course(tmp_path, TIDES, YEAST | {"split": "test"})
    flags = ["--env-args", json.dumps({"course": course}), "--independent-scoring"]
    try:
        with OpenAIServer(first_sentence) as server:
            server.pages["/api/v1/environmentshub/primeintellect/teaching-env/@latest"] = {"id": 1}
            # The real home, for uv's settings: it installs the checkout.
            config = os.getenv("XDG_CONFIG_HOME", str(Path.home() / ".config"))
            command = [EXAMPLES / "prime_eval.sh", *flags]
            result = run(command, server, tmp_path, XDG_CONFIG_HOME=config)
    finally:
        uninstall = ["uv", "pip", "uninstall", "--python", sys.executable, "teaching-env"]
        subprocess.run([sys.executable, "-m", *uninstall], check=True, capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert not any("environmentshub" in path for _, path in server.calls)
    assert_nothing_was_uploaded(server)

    excerpts = Passages(course, "test").excerpts
    _billing_probe, *requests = server.requests
    for request in requests:
        assert request["messages"] in [messages_for(excerpt.text) for excerpt in excerpts]
        assert (request["model"], request["temperature"]) == ("openai/gpt-4.1-mini", 0.7)
        assert request["max_completion_tokens"] == 1024

    rows = read_rows(tmp_path, RESULTS)
    assert Counter(row["info"]["passage"] for row in rows) == {"tides": 3, "yeast": 3}
    grader = Grader(fake_models())
    for row in rows:
        request = grade_request(excerpts[row["example_id"]], row["completion"][-1]["content"])
        [grade] = grader.grade_many([request])
        assert row["reward"] == grade.reward > 0
        assert expected_figures(grade).items() <= row["metrics"].items()


def test_reasoning_earns_nothing_and_a_failed_request_is_no_score(tmp_path):
    instead = iter([Failure(400), f"<think>No.</think>{ABOUT_TIDES}", f"[THINK]{ABOUT_TIDES}"])

    def script(request):
        is_ours = TIDES["text"] in request["messages"][-1]["content"]
        return (is_ours and next(instead, None)) or reasons_first(request)

    course = write_course(tmp_path, TIDES)
    flags = ["-n", 1, "-r", 4, "--env-args", json.dumps({"course": course})]
    with OpenAIServer(script) as server:
        result = run([*COMMAND, *flags], server, tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    rows = read_rows(tmp_path, RESULTS)
    [failed] = (row["reward"] for row in rows if row.get("error"))
    assert math.isnan(failed)
    [grade] = Grader(fake_models()).grade_many([grade_request(*Passages(course), ABOUT_TIDES)])
    assert sorted(row["reward"] for row in rows if not row.get("error")) == [0, 0, grade.reward]


def test_a_trainer_gets_no_test_passage():
    import lesson_env
    import teaching_env

    held_out = {excerpt.text for excerpt in Passages(split="test")}
    environment = teaching_env.load_environment()
    train, test = (
        {row["prompt"][-1]["content"] for row in dataset}
        for dataset in (environment.get_dataset(), environment.get_eval_dataset())
    )
    assert (train & held_out, test) == (set(), held_out)
    assert lesson_env.load_environment()._setup("train").reset.split == "train"
