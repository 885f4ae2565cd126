import json
import threading
from pathlib import Path

import pytest

from tests.lesson.playing import TEACH_TIDES, tides_score, tides_tutor
from tests.mocks.commands import (
    BREAKS_THE_GRADER,
    TIDES,
    breakable_models,
    read_rows,
    write_course,
)
from tests.mocks.openai_server import Failure, OpenAIServer
from tutorium.cli import main
from tutorium.evaluation import interval
from tutorium.explanation import Grader, grader
from tutorium.lesson import LessonEpisode


@pytest.fixture(autouse=True)
def fakes(monkeypatch, tmp_path):
    monkeypatch.setattr(grader, "load_models", breakable_models)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def course(tmp_path):
    return write_course(tmp_path, TIDES)


@pytest.fixture
def evaluate(capsys, course):
    def call(server, *flags):
        task = ["eval", "--task", "lesson", "--policy", "llm", "--json", "--base-url", server.url]
        status = main([*task, "--course", course, "--max-steps", "2", *map(str, flags)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out else None, err

    return call


def test_lessons_run_together_and_score_as_they_do_alone(evaluate, course, tmp_path):
    everyone = threading.Barrier(3)

    def together(request):
        everyone.wait(60)
        return tides_tutor(request)

    with OpenAIServer(together) as server:
        status, report, _ = evaluate(server, "--episodes", 3, "--seed", 5, "--out", "out.jsonl")
    scores = [tides_score(course, seed, taught=2) for seed in (5, 6, 7)]
    assert (status, report["task"], report["episodes"]) == (0, "lesson", 3)
    assert report["score"] == interval(scores).to_dict()
    assert report["return"]["mean"] == pytest.approx(sum(scores) / 3 - report["untaught_score"])
    assert report["return"]["mean"] > 0
    assert report["versions"]["environment"] == "lesson-env-v1"
    rows = read_rows(tmp_path, "out.jsonl")
    assert [(row["score"], len(row["messages"])) for row in rows] == [(s, 10) for s in scores]
    assert not list(tmp_path.glob("*.partial"))


def test_a_model_that_never_chooses_scores_as_teaching_nothing(capsys):
    with OpenAIServer("Let us begin!") as server:
        status = main(["eval", "--task", "lesson", "--episodes", "1", "--base-url", server.url])
    untaught, out = LessonEpisode(seed=0).abandon(), capsys.readouterr().out
    assert (status, len(server.requests)) == (0, 20)
    assert f"score                {untaught:.3f}" in out
    assert "unusable_replies     20.000" in out


def test_a_failed_lesson_is_not_scored_and_goes_on_where_it_stopped(evaluate, course, monkeypatch):
    def fails_once(request):
        return Failure(400) if len(server.requests) == 7 else tides_tutor(request)

    flags = ["--episodes", 2, "--concurrency", 1]
    with OpenAIServer(fails_once) as server:
        status, report, err = evaluate(server, *flags)
        assert (status, report["episodes"], report["failures"][0]["episode"]) == (1, 1, 1)
        assert "repeat the command" in err

        graded, grade_many = [], Grader.grade_many
        monkeypatch.setattr(Grader, "grade_many", lambda *a: graded.append(a) or grade_many(*a))
        status, report, _ = evaluate(server, *flags)
    assert (status, len(server.requests), len(graded)) == (0, 9, 0)  # that text has its grade
    assert report["score"] == interval([tides_score(course, s, taught=2) for s in (0, 1)]).to_dict()


def test_a_failure_of_the_grader_or_the_key_gives_no_score(evaluate):
    replies = iter([json.dumps(TEACH_TIDES), BREAKS_THE_GRADER])
    with OpenAIServer(lambda _: next(replies)) as server:
        status, report, err = evaluate(server, "--episodes", 1)
    assert (status, report) == (1, None)
    assert "the embedder broke" in err
    with OpenAIServer(tides_tutor, key="another") as server:
        status, report, err = evaluate(server, "--concurrency", 1)
    assert (status, report, len(server.requests)) == (1, None, 1)
    assert "refused the key" in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--policy", "heuristic"], "needs --policy llm"),
        (["--curriculum", "art.yaml"], "no passage for any topic"),
        (["--curriculum", "art.yaml", "--out", "art.yaml"], "would overwrite"),
        (["--students", "nobody"], "unknown students"),
        (["--episodes", 0], "episodes"),
    ],
)
def test_bad_input_is_refused_before_any_request(evaluate, flags, cause):
    Path("art.yaml").write_text("subjects: {art: [drawing]}")
    with OpenAIServer(tides_tutor) as server:
        status, _, err = evaluate(server, *flags)
    assert (status, server.requests) == (2, [])
    assert cause in err


@pytest.mark.parametrize(("flags", "is_said"), [([], False), (["--split", "all"], True)])
def test_the_table_says_when_training_passages_were_used(capsys, flags, is_said):
    command = ["eval", "--task", "lesson", "--episodes", "1", "--max-steps", "1", *flags]
    with OpenAIServer("No.") as server:
        assert main([*command, "--base-url", server.url]) == 0
    assert ("Training material was used" in capsys.readouterr().out) == is_said
