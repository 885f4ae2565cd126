"""The real `prime eval run`, with the mock as both its inference service and its hub."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.explanation.fakes import fake_models
from tests.mocks.commands import (
    BREAKS_THE_GRADER,
    EXAMPLES,
    TIDES,
    YEAST,
    expected_figures,
    first_sentence,
    read_rows,
    run,
    write_course,
)
from tests.mocks.openai_server import OpenAIServer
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


def test_the_example_takes_flags_and_a_course_and_a_checkout_wins_over_the_hub(tmp_path):
    shutil.copytree(EXAMPLES / "environments", tmp_path / "checkouts")
    course = write_course(tmp_path, TIDES, YEAST | {"split": "test"})
    flags = ["--env-dir-path", "checkouts", "--env-args", json.dumps({"course": course})]
    command = [EXAMPLES / "prime_eval.sh", *flags, "--independent-scoring"]
    try:
        with OpenAIServer(first_sentence) as server:
            server.pages["/api/v1/environmentshub/primeintellect/teaching-env/@latest"] = {"id": 1}
            # The real home, for uv's settings: it installs the checkout.
            config = os.getenv("XDG_CONFIG_HOME", str(Path.home() / ".config"))
            result = run(command, server, tmp_path, XDG_CONFIG_HOME=config)
    finally:
        uninstall = ["uv", "pip", "uninstall", "--python", sys.executable, "teaching-env"]
        subprocess.run([sys.executable, "-m", *uninstall], check=True, capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert not any("environmentshub" in path for _, path in server.calls)
    assert_nothing_was_uploaded(server)

    excerpts = Passages(course).excerpts
    _billing_probe, *requests = server.requests
    for request in requests:
        assert request["messages"] in [messages_for(excerpt.text) for excerpt in excerpts]
        assert (request["model"], request["temperature"]) == ("openai/gpt-4.1-mini", 0.7)
        assert request["max_completion_tokens"] == 1024

    rows = read_rows(tmp_path, RESULTS)
    assert Counter(row["info"]["excerpt"]["id"] for row in rows) == {"tides": 3, "yeast": 3}
    grader = Grader(fake_models())
    for row in rows:
        request = grade_request(excerpts[row["example_id"]], row["completion"][-1]["content"])
        [grade] = grader.grade_many([request])
        assert row["reward"] == grade.reward > 0
        assert expected_figures(grade).items() <= row["metrics"].items()
