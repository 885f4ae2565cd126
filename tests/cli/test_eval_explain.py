import json
import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

from tests.mocks.commands import (
    ABOUT_TIDES,
    BREAKS_THE_GRADER,
    EXAMPLES,
    FAKE_MODELS,
    TIDES,
    YEAST,
    breakable_models,
    first_sentence,
    read_rows,
    run,
    write_course,
)
from tests.mocks.openai_server import Failure, Finished, OpenAIServer
from tutorium.cli import main
from tutorium.course import load_course
from tutorium.evaluation import interval
from tutorium.evaluation.format_1 import evaluation_file
from tutorium.explanation import METRICS, SUBJECTS, Grader, grader
from tutorium.explanation.backends import files
from tutorium.teaching import SYSTEM_PROMPT, Passages, grade_request, messages_for

EXCERPTS = Passages(split="test").excerpts
RELEASED = {"tutorium": "0.1.0", "grader": "1"}


@pytest.fixture(autouse=True)
def fakes(monkeypatch, tmp_path):
    monkeypatch.setattr(grader, "load_models", breakable_models)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.chdir(tmp_path)


def command(server, *flags):
    task = ["eval", "--task", "explain", "--policy", "llm", "--json"]
    return [*task, "--base-url", server.url, *map(str, flags)]


@pytest.fixture
def evaluate(capsys):
    def call(server, *flags):
        status = main(command(server, *flags))
        out, err = capsys.readouterr()
        return status, json.loads(out) if out else None, err

    return call


def expected_grades(excerpts):
    replies = [first_sentence({"messages": messages_for(excerpt.text)}) for excerpt in excerpts]
    return Grader().grade_many(list(map(grade_request, excerpts, replies)))


def asks_about(request, excerpt):
    return request["messages"] == messages_for(excerpt.text)


def test_the_report_has_intervals_by_subject_and_metric(evaluate):
    with OpenAIServer(first_sentence) as server:
        status, report, _ = evaluate(server, "--episodes", 14)

    grades = expected_grades(EXCERPTS[:14])
    assert (status, report["episodes"]) == (0, 14)
    assert (report["task"], report["policy"]) == ("explain", "llm")
    assert report["score"] == report["return"] == interval([g.reward for g in grades]).to_dict()
    assert set(report["subjects"]) == set(SUBJECTS)
    physics = [g for g, e in zip(grades, EXCERPTS, strict=False) if e.subject == "physics"]
    for name in METRICS:
        assert report["metrics"][name] == interval([g[name] for g in grades]).to_dict()
        by_subject = report["subjects"]["physics"]["metrics"][name]
        assert by_subject == interval([g[name] for g in physics]).to_dict()
    on_topic = interval([grade.guards["on_topic"] for grade in grades])
    assert report["metrics"]["guard_on_topic"] == on_topic.to_dict()
    assert report["versions"] == Grader().versions() | {"environment": "teaching-env-v1"}
    assert not list(Path().iterdir())


def test_more_answers_to_the_same_passages_do_not_narrow_the_interval(evaluate, tmp_path):
    flags = ["--course", write_course(tmp_path, TIDES, YEAST), "--split", "all"]
    with OpenAIServer(first_sentence) as server:
        once, often = (evaluate(server, *flags, *more)[1] for more in ([], ["--episodes", 9]))
    assert (once["episodes"], often["episodes"], often["passages"]) == (2, 9, 2)
    assert often["score"] == pytest.approx(once["score"])
    assert set(once["subjects"]) == {"physics", "default"}


def test_requests_run_at_the_same_time(evaluate):
    all_four = threading.Barrier(4, timeout=60)

    def together(request):
        all_four.wait()
        return first_sentence(request)

    with OpenAIServer(together) as server:
        assert evaluate(server, "--episodes", 4, "--concurrency", 4)[1]["episodes"] == 4


def test_rate_limits_and_server_errors_are_retried(evaluate):
    replies = iter([Failure(429), Failure(500), Failure(503), ABOUT_TIDES])
    with OpenAIServer(lambda _: next(replies)) as server:
        status, report, _ = evaluate(server, "--episodes", 1)
    assert (status, report["episodes"], report["failures"]) == (0, 1, [])


def test_a_failed_request_is_no_score_and_only_it_is_asked_again(evaluate):
    grades = expected_grades(EXCERPTS[:3])
    with OpenAIServer(
        lambda r: Failure(500) if asks_about(r, EXCERPTS[1]) else first_sentence(r)
    ) as server:
        status, report, err = evaluate(server, "--episodes", 3, "--out", "rows.jsonl")
        assert (status, report["episodes"]) == (1, 2)
        assert report["score"] == interval([grades[0].reward, grades[2].reward]).to_dict()
        assert [failure["passage"] for failure in report["failures"]] == [EXCERPTS[1].id]
        assert "repeat the command" in err
        assert ["reward" in row for row in read_rows(".", "rows.jsonl")] == [True, False, True]

        server.script, server.requests = first_sentence, []
        status, report, _ = evaluate(server, "--episodes", 3, "--out", "rows.jsonl")
    assert (status, len(server.requests)) == (0, 1)
    assert [row["reward"] for row in read_rows(".", "rows.jsonl")] == [g.reward for g in grades]
    assert [path.name for path in Path().iterdir()] == ["rows.jsonl"]


def test_an_incomplete_run_does_not_replace_a_finished_one(evaluate):
    flags = ["--episodes", 3, "--out", "rows.jsonl"]
    with OpenAIServer(first_sentence) as server:
        evaluate(server, *flags)
        before = Path("rows.jsonl").read_bytes()
        server.script = lambda r: "Yes." if asks_about(r, EXCERPTS[0]) else Failure(400)
        status, _, err = evaluate(server, *flags)
        assert (status, Path("rows.jsonl").read_bytes()) == (1, before)
        assert "rows.jsonl is kept" in err
        evaluate(server, *flags, "--force")
    assert read_rows(".", "rows.jsonl")[0]["response"] == "Yes."


def test_an_input_with_no_answer_fails_alone_and_its_reason_is_saved(evaluate):
    cut = Finished("Ice melts. Water boils at 1", "length")
    endings = [Finished("Ice.", "error"), Finished(None, "content_filter"), Finished("", "length")]
    replies = iter([cut, "Ready.", *endings, *[Failure(403)] * 12, "Yes."])
    with OpenAIServer(lambda _: next(replies)) as server:
        flags = ["--episodes", 17, "--concurrency", 1, "--out", "rows.jsonl"]
        status, report, _ = evaluate(server, *flags)
    assert (status, report["episodes"], report["cut_off"]) == (1, 2, 2)
    rows = read_rows(".", "rows.jsonl")
    reasons = ["length", "error", "content_filter", "length", *["flagged"] * 12, "stop"]
    assert [row["finish_reason"] for row in rows] == reasons
    assert (rows[0]["response"], rows[0]["unfinished"]) == ("Ice melts.", " Water boils at 1")


def test_a_format_1_run_keeps_its_replies(evaluate, tmp_path):
    course = write_course(tmp_path, TIDES)
    with OpenAIServer("Asked again.") as server:
        settings = {"model": "m", "temperature": None, "max_tokens": None, "seed": 0}
        versions = RELEASED | breakable_models().revisions | {"screen": str(files.QUICK_NLI)}
        rows = [{"format": 1, "id": "tides", "title": "", "subject": "physics"} | TIDES]
        job = [settings, server.url, SYSTEM_PROMPT, rows]
        path = evaluation_file(tmp_path, [*job, versions | {"environment": "teaching-env-v0"}])
        fields = {"response": ABOUT_TIDES, "grade": {"reward": "of the older grader"}}
        path.write_text("\n" + json.dumps({"format": 1, "episode": 0, "fields": fields}))
        status, _, _ = evaluate(server, "--model", "m", "--course", course, "--out", "rows.jsonl")
    assert (status, server.requests, path.exists()) == (0, [], False)
    assert read_rows(".", "rows.jsonl")[0]["response"] == ABOUT_TIDES


def test_a_format_1_reply_stays_with_its_passage_in_the_grown_course(evaluate, tmp_path):
    first = {excerpt.id for excerpt in load_course() if "further" not in excerpt.origin.file}
    then = Passages().only(first, "train")
    with OpenAIServer("Asked again.") as server:
        settings = {"model": "m", "temperature": None, "max_tokens": None, "seed": 0}
        versions = RELEASED | breakable_models().revisions | {"screen": str(files.QUICK_NLI)}
        rows = [{k: v for k, v in each.to_row().items() if k != "key"} for each in then]
        job = [settings, server.url, SYSTEM_PROMPT, rows]
        path = evaluation_file(tmp_path, [*job, versions | {"environment": "teaching-env-v0"}])
        path.write_text(json.dumps({"format": 1, "episode": 1, "fields": {"response": "Kept."}}))
        evaluate(
            server, "--model", "m", "--split", "train", "--episodes", 60, "--out", "rows.jsonl"
        )
    [kept] = (row for row in read_rows(".", "rows.jsonl") if row["response"] == "Kept.")
    assert (len(then), kept["source"]) == (112, then.choose(1).text)


def test_another_model_does_not_go_on_from_this_ones_replies(evaluate):
    with OpenAIServer(lambda r: Failure(400) if asks_about(r, EXCERPTS[1]) else "Yes.") as server:
        for model in ("one", "other"):
            evaluate(server, "--episodes", 2, "--model", model)
    assert Counter(request["model"] for request in server.requests) == {"one": 2, "other": 2}


def test_a_grader_failure_is_no_score_and_loses_no_reply(evaluate, monkeypatch):
    with OpenAIServer(BREAKS_THE_GRADER) as server:
        status, report, err = evaluate(server, "--episodes", 1)
        assert (status, report) == (1, None)
        assert "the embedder broke" in err

        monkeypatch.setattr("tests.mocks.commands.BREAKS_THE_GRADER", None)
        assert evaluate(server, "--episodes", 1)[0] == 0
    assert len(server.requests) == 1


def test_a_passage_that_the_grader_refuses_fails_alone(evaluate, tmp_path):
    course = write_course(tmp_path, TIDES, TIDES | {"id": "tome", "text": "Tide. " * 20_000})
    with OpenAIServer(ABOUT_TIDES) as server:
        status, report, _ = evaluate(server, "--course", course)
    assert (status, report["episodes"], report["failures"][0]["passage"]) == (1, 1, "tome")


@pytest.mark.parametrize(
    ("status", "most_requests", "message"), [(401, 1, "refused the key"), (404, 10, "in a row")]
)
def test_a_hopeless_endpoint_stops_the_run_early(evaluate, status, most_requests, message):
    with OpenAIServer(lambda _: Failure(status)) as server:
        code, report, err = evaluate(server, "--episodes", 500, "--concurrency", 1)
    assert (code, report, len(server.requests)) == (1, None, most_requests)
    assert message in err
    assert not list(Path().iterdir())


def test_ctrl_c_does_not_wait_for_open_requests_and_the_run_goes_on_later(evaluate):
    stuck, released = threading.Event(), threading.Event()

    def hang_on_the_third(request):
        if asks_about(request, EXCERPTS[2]) and not stuck.is_set():
            stuck.set()
            released.wait()
        return first_sentence(request)

    with OpenAIServer(hang_on_the_third) as server:
        flags = ["--episodes", 4, "--concurrency", 1]
        process = subprocess.Popen(
            [sys.executable, "-m", "tutorium", *command(server, *flags)],
            env=os.environ | FAKE_MODELS,
            # A test run in the background inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            assert stuck.wait(300)
            process.send_signal(signal.SIGINT)
            assert process.wait(100) == 130
        finally:
            process.kill()
            released.set()
        [journal] = Path().glob("*.partial")
        with journal.open("a") as file:
            file.write('\n{"key": 3, "fields": {"respon')
        status, report, err = evaluate(server, *flags)

    assert (status, len(server.requests)) == (0, 5)
    assert "going on from" in err
    assert report["score"] == interval([g.reward for g in expected_grades(EXCERPTS[:4])]).to_dict()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--policy", "heuristic"], "--policy llm"),
        (["--max-steps", 3], "--max-steps"),
        (["--base-url", "http://127.0.0.1:PORT/v1"], "PORT"),
        (["--temperature", "nan"], "temperature"),
        (["--max-tokens", -3], "tokens"),
        (["--timeout", 0], "time-out"),
        (["--api-key-var", "NOT_SET"], "--api-key-var"),
        (["--episodes", 0], "episodes"),
        (["--concurrency", 0], "concurrency"),
        (["--course", "missing.jsonl"], "missing.jsonl"),
        (["--course", "a.jsonl", "--out", "./a.jsonl"], "overwrite"),
        (["--out", "."], "folder"),
    ],
)
def test_bad_input_is_refused_before_any_request(evaluate, flags, cause):
    with OpenAIServer("") as server:
        status, report, err = evaluate(server, *flags)
    assert (status, report, server.requests) == (2, None, [])
    assert cause in err


def test_the_example_prints_a_table_and_writes_each_reply(tmp_path):
    course = write_course(tmp_path, TIDES, YEAST)
    with OpenAIServer(ABOUT_TIDES, key="mock-key") as server:
        result = run([EXAMPLES / "eval_hosted_model.sh", "--course", course], server, tmp_path)
    assert result.returncode == 0, result.stderr
    [row] = read_rows(tmp_path, "replies.jsonl")
    assert (row["passage"], row["response"]) == ("tides", ABOUT_TIDES)
    assert f"physics {row['reward']:.3f} [" in " ".join(result.stdout.split())
    assert all(name in result.stdout for name in (*METRICS, "--split all"))


def test_an_answer_that_the_judge_declines_fails_alone(evaluate):
    def teach(request):
        return "It is flagged." if asks_about(request, EXCERPTS[1]) else "It is fine."

    def judge(request):
        return Failure(403) if "flagged" in request["messages"][1]["content"] else '{"1": "true"}'

    with OpenAIServer(teach) as server, OpenAIServer(judge) as judging:
        flags = ["--episodes", 3, "--judge", "mock", "--judge-url", judging.url]
        status, report, _ = evaluate(server, *flags)
    assert (status, report["episodes"]) == (1, 2)
    assert [failure["episode"] for failure in report["failures"]] == [1]
