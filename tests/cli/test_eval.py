import json
import sys

import pytest

from tests.mocks.openai_server import Failure, Finished, OpenAIServer
from tests.tutoring.reference import ACTION
from tutorium.cli import main

OWN_TUTOR = f"""
class Drill:
    def reset(self, task, curriculum, seed):
        assert task == "single_subject_mastery" and "physics" in curriculum.subjects
        print("what a tutor prints stays out of the JSON")

    def act(self, observation):
        return {ACTION!r}

class Lost(Drill):
    def act(self, observation):
        return {ACTION | {"topic": "knots"}!r}
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def own_tutor(tmp_path, monkeypatch):
    (tmp_path / "own_tutor.py").write_text(OWN_TUTOR)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("own_tutor", None)


def report(capsys, *flags):
    assert main(["eval", "--json", "--episodes", "3", *flags]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_report_has_intervals_and_versions(capsys):
    result = report(capsys, "--task", "multi_subject_balance", "--policy", "random", "--seed", "4")
    assert (result["task"], result["policy"], result["episodes"]) == (
        "multi_subject_balance",
        "random",
        3,
    )
    for name in ("score", "return"):
        assert result[name]["low"] < result[name]["mean"] < result[name]["high"]
    assert result["untaught_score"] == pytest.approx(0.41, abs=0.02)
    assert result["versions"]["environment"] == "adaptive-tutor-env-v0"


def test_a_users_class_and_a_hosted_model_that_act_alike_score_alike(capsys, own_tutor):
    own = report(capsys, "--policy", "own_tutor:Drill")
    assert report(capsys, "--policy", "own_tutor.py:Drill")["score"] == own["score"]
    replies = iter([Failure(429), Failure(503)])
    with OpenAIServer(lambda body: next(replies, json.dumps(ACTION))) as server:
        hosted = report(capsys, "--policy", "llm", "--base-url", server.url)
    assert (hosted["score"], hosted["unusable_replies"]) == (own["score"], 0)
    assert len(server.requests) == 3 * 20 + 2


def test_unusable_replies_teach_nothing_and_are_counted(capsys):
    with OpenAIServer("I would start with algebra.") as server:
        result = report(capsys, "--policy", "llm", "--base-url", server.url)
    assert result["unusable_replies"] == result["steps"] == 60
    assert result["score"]["mean"] == pytest.approx(result["untaught_score"])


def test_a_flagged_input_fails_its_episode_alone_and_cut_off_replies_are_counted(capsys):
    cut = Finished(f"<think>Hm.</think>{json.dumps(ACTION)}\nBecause", "length")
    replies = iter([cut, Failure(403)])
    with OpenAIServer(lambda body: next(replies, json.dumps(ACTION))) as server:
        flags = ["--base-url", server.url, "--episodes", "3", "--concurrency", "1"]
        assert main(["eval", "--json", "--policy", "llm", "--max-steps", "1", *flags]) == 1
    result = json.loads(capsys.readouterr().out)
    assert (result["episodes"], result["cut_off"], result["unusable_replies"]) == (2, 1, 0)
    assert [failure["finish_reason"] for failure in result["failures"]] == ["flagged"]


def test_a_refused_key_is_an_error_and_no_score(capsys):
    with OpenAIServer("", key="another") as server:
        assert main(["eval", "--json", "--policy", "llm", "--base-url", server.url]) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert "HTTP 401" in err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--task", "nap"], "explain, lesson, dialogue"),
        (["--policy", "oracle"], "choose from random, round-robin"),
        (["--policy", "absent:Tutor"], "cannot import absent"),
        (["--policy", "own_tutor:Absent"], "no class 'Absent'"),
        (["--policy", "own_tutor:Lost"], "Lost, at step 1 of seed 0: unknown mathematics topic"),
        (["--episodes", "0"], "episodes must be"),
        (["--curriculum", "absent.yaml"], "cannot read absent.yaml"),
        (["--students", "x" * 300], "name too long"),
        (["--course", "notes.jsonl"], "--course is for"),
    ],
)
def test_bad_input_exits_2_with_its_cause(capsys, own_tutor, flags, message):
    assert main(["eval", *flags]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err


def test_training_does_not_overwrite_its_students(capsys, tmp_path):
    students = tmp_path / "students.json"
    students.write_text("{}")
    assert main(["train", "--students", str(students), "--out", str(students)]) == 2
    assert "would overwrite" in capsys.readouterr().err
