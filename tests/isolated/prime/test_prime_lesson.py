"""The real `prime eval run ` on the environments of several turns."""

import json

from tests.lesson.playing import tides_score, tides_tutor
from tests.mocks.commands import TIDES, read_rows, run, write_course
from tests.mocks.openai_server import OpenAIServer
from tests.tutoring.reference import ACTION
from tutorium.tutoring import Episode, Scenario


def test_each_rollout_is_a_lesson_with_its_score(tmp_path):
    course = write_course(tmp_path, TIDES)
    arguments = json.dumps({"course": course, "turns": 2})
    command = ["prime", "eval", "run", "lesson-env", "-n", 2, "-r", 2, "--env-args", arguments]
    with OpenAIServer(tides_tutor) as server:
        result = run(command, server, tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    assert {path for method, path in server.calls if method == "POST"} == {"/v1/chat/completions"}

    rows = read_rows(tmp_path, "**/outputs/evals/*/*/results.jsonl")
    assert sorted(row["info"]["seed"] for row in rows) == [0, 0, 1, 1]
    for row in rows:
        assert row["reward"] == tides_score(course, row["info"]["seed"], taught=2)
        assert (row["metrics"]["turns_taught"], row["metrics"]["num_turns"]) == (2, 4)
        assert row["info"]["versions"]["environment"] == "lesson-env-v1"


def test_a_tutoring_task_is_played_too(tmp_path):
    arguments = json.dumps({"task_id": "hidden_student", "max_steps": 2})
    command = ["prime", "eval", "run", "adaptive-tutor-env", "-n", 1, "-r", 1, "-a", arguments]
    with OpenAIServer(json.dumps(ACTION)) as server:
        result = run(command, server, tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    local = Episode(Scenario("hidden_student", max_steps=2), 0)
    local.step(ACTION)
    [row] = read_rows(tmp_path, "**/outputs/evals/*/*/results.jsonl")
    assert row["reward"] == local.step(ACTION).info["score"]
