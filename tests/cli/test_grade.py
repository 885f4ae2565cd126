import json
import signal
import subprocess
import sys
import time

import pytest

from tests.evaluation.batches import RESPONSES, SOURCE, read_rows, row, write_rows
from tests.explanation.fakes import fake_models
from tests.mocks.commands import breakable_models
from tutorium.cli import main
from tutorium.explanation import METRICS, Grader


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "source.txt").write_text(SOURCE)
    (tmp_path / "false.txt").write_text(RESPONSES[1])
    (tmp_path / "empty.txt").touch()
    write_rows(tmp_path / "in.jsonl", [row(1), row(2, subject="astrology")])
    return tmp_path


@pytest.fixture
def grade(files, monkeypatch, capsys):
    """Runs the command on stand-in models; gives its status, stdout and stderr."""
    for module in ("backends", "grader"):
        monkeypatch.setattr(f"tutorium.explanation.{module}.load_models", breakable_models)
    return lambda line: (main(["grade", *line.split()]), *capsys.readouterr())


def test_an_answer_key_reaches_the_grader_from_a_flag_or_a_row(grade, files, monkeypatch):
    seen, grade_many = [], Grader.grade_many

    def recording(self, requests):
        seen.extend(request.key and request.key.facts for request in requests)
        return grade_many(self, requests)

    monkeypatch.setattr(Grader, "grade_many", recording)
    (files / "key.yaml").write_text("facts: [A lever turns.]")
    rows = [row(0, key={"facts": ["A bar is rigid."]}), row(0, key=float("nan"))]
    write_rows(files / "in.jsonl", rows)
    grade("--source source.txt --response false.txt --key key.yaml")
    grade("--batch in.jsonl --out out.jsonl")
    assert seen == [("A lever turns.",), ("A bar is rigid.",), None]


def test_json_is_the_grade_with_its_versions(grade):
    status, out, _ = grade("--source source.txt --response false.txt --subject physics --json")
    grader = Grader(fake_models())
    expected = grader.grade(SOURCE, RESPONSES[1], "physics").to_dict()
    versions = grader.versions() | {"environment": "teaching-env-v1"}
    assert (status, json.loads(out)) == (0, expected | {"versions": versions})
    assert {*METRICS, "copy_rate", "composite", "reward", "passed", "findings"} <= expected.keys()


def test_the_report_gives_the_verdict_and_quotes_what_is_wrong(grade):
    _, out, _ = grade("--source source.txt --response false.txt")
    report = " ".join(out.split())
    assert report.startswith("NOT PASSED")
    assert "False statements" in report
    assert RESPONSES[1] in report
    assert "A longer effort arm lets a smaller force" in report


def test_an_answer_cannot_send_commands_to_the_terminal(grade, files):
    (files / "false.txt").write_text(RESPONSES[1].replace("load", "load \x1b[2J \x9b2J"))
    _, out, _ = grade("--source source.txt --response false.txt")
    assert "does not let" in out
    assert out.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("text", "reason"), [("", "no words"), ("word " * 200_000, "limit")], ids=["empty", "huge"]
)
def test_an_empty_or_huge_response_gets_zero_and_a_reason(grade, files, text, reason):
    (files / "response.txt").write_text(text)
    status, out, _ = grade("--source source.txt --response response.txt")
    assert status == 0
    assert "reward 0.00" in out
    assert reason in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "give --source"),
        ("--source source.txt", "--source needs --response"),
        ("--batch in.jsonl", "--batch needs --out"),
        ("--source source.txt --response false.txt --ray local", "--ray cannot go with"),
        ("--source absent.txt --response false.txt", "cannot read absent.txt"),
        ("--source empty.txt --response false.txt", "source"),
        ("--source source.txt --response false.txt --subject art", "choose from math"),
        ("--batch absent.jsonl --out out.jsonl", "cannot read absent.jsonl"),
        ("--batch . --out out.jsonl", "not a regular file"),
        ("--batch in.jsonl --out ./in.jsonl", "both an input and an output"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(grade, line, cause):
    status, out, err = grade(line)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_batch_reports_its_bad_rows(grade):
    status, out, _ = grade("--batch in.jsonl --out out.jsonl")
    assert status == 0
    assert "Not graded: 1" in out
    assert "line 2: unknown subject" in out
    summary = json.loads(grade("--batch in.jsonl --out out.jsonl --json")[1])
    assert (summary["rows"], summary["errors"], summary["passed"]) == (2, 1, 0)


@pytest.mark.parametrize(
    "line", ["--source source.txt --response false.txt --json", "--batch in.jsonl --out out.jsonl"]
)
def test_a_model_that_does_not_load_is_an_error_and_no_score(files, capsys, line):
    assert main(["grade", *line.split(), "--models", "nowhere"]) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert "--save-models" in err
    assert not (files / "out.jsonl").exists()


@pytest.mark.slow
def test_a_killed_batch_is_finished_by_the_same_command(files, capsys):
    write_rows(files / "in.jsonl", map(row, range(8)))
    line = ["grade", "--batch", "in.jsonl", "--out", "out.jsonl", "--nli", "base", "--json"]
    out, journal = files / "out.jsonl", files / "out.jsonl.unfinished"
    with subprocess.Popen([sys.executable, "-m", "tutorium", *line]) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.02)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert main(line) == 0
    assert 0 < json.loads(capsys.readouterr().out)["resumed"] < 8
    rows = read_rows(out)
    assert [result.pop("id") for result in rows] == list(range(8))
    assert rows[:4] == rows[4:]
