import base64
import contextlib
import io
import json

import gymnasium
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from benchmarks.best_regression import split
from benchmarks.fit_recovery import KNOWN, TOPICS, simulated_log
from tutorium.cli import main
from tutorium.cli.fit import KINDS
from tutorium.fitting.scores import auc
from tutorium.student import load_population

ODD_SKILL = "<script>$x^$ 分数</script>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two logs, and all that a fit with --json makes of them."""
    folder = tmp_path_factory.mktemp("fit")
    log = simulated_log(KNOWN["like real students"], students=50, steps=30)
    train, test = split(log.replace({"skill": {TOPICS[0]: ODD_SKILL}}))
    train.assign(skill=train["skill"].mask(train.index == 5)).to_csv(folder / "a.csv", index=False)
    test.to_csv(folder / "b.csv", index=False)
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as printed:
        assert fit("a.csv --test b.csv --out students.json --predictions p.csv --json") == 0
    (folder / "printed").write_text(printed.getvalue())
    return folder


@pytest.fixture(autouse=True)
def inside(folder, monkeypatch):
    monkeypatch.chdir(folder)


def fit(arguments):
    return main(["fit", *arguments.split()])


def test_the_printed_scores_are_those_of_the_written_predictions(folder):
    summary = json.loads((folder / "printed").read_text())
    correct, chances = pd.read_csv("b.csv")["correct"], pd.read_csv("p.csv")["p"]
    assert summary["held_out"]["fitted"]["auc"] == auc(correct.to_numpy(), chances.to_numpy())
    assert summary["log"]["dropped"] == {"no skill": {"rows": 1, "first_lines": [7]}}


def test_the_predictions_name_their_versions(folder):
    versions = json.loads((folder / "printed").read_text())["versions"]
    written = pd.read_csv("p.csv", dtype=str).drop(columns=["row", "p"]).drop_duplicates()
    assert written.to_dict("records") == [versions]


def test_the_population_runs_with_its_own_curriculum_and_budget(capsys):
    students = load_population("students.json")
    assert {topic.topic for topic in students.curriculum.topics} == {ODD_SKILL, *TOPICS[1:]}
    env = gymnasium.make("tutorium:AdaptiveTutor-v0", students="students.json")
    assert env.action_space.nvec.tolist() == [1, 8, 4, 3, 3]
    assert students.budget_scale > 1

    command = "eval --task hidden_student --policy heuristic --students students.json --json"
    assert main([*command.split(), "--episodes", "20"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["score"]["mean"] > report["untaught_score"] + 0.05


def test_the_page_is_self_contained_and_shows_a_skill_as_text(folder):
    page = BeautifulSoup((folder / "students.html").read_text("utf-8"), "html.parser")
    assert not page.find("script")
    assert ODD_SKILL in page.text
    figures = [base64.b64decode(image["src"].partition(",")[2]) for image in page("img")]
    assert b"PFA" in figures[0]
    assert b"simulated" in figures[1]


def test_without_a_test_log_some_students_are_held_out_and_all_are_fitted(folder, capsys):
    assert fit("a.csv --out again.json") == 0
    printed = capsys.readouterr().out
    assert "answers of 8 students, predicted by a second fit" in printed
    assert "dropped 1 with no skill (line 7)" in printed
    assert (folder / "again.json").read_text() == (folder / "students.json").read_text()


def test_a_population_that_its_user_edited_is_not_replaced(folder, capsys):
    content, mine = json.loads((folder / "students.json").read_text()), folder / "mine.json"
    mine.write_text(json.dumps(content))  # only laid out anew
    assert KINDS["out"].recognises(mine)
    mine.write_text(json.dumps(content | {"memory": 321}))
    assert fit("a.csv --out mine.json") == 2
    assert "mine.json exists and is not an unedited population" in capsys.readouterr().err
    assert load_population(mine).memory == 321


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.csv --out students.json", "cannot read missing.csv"),
        ("a.csv --test p.csv --out students.json", "p.csv: no column for student"),
        ("a.csv --out students.json --predictions p.csv", "--predictions needs --test"),
        ("a.csv --out a.csv", "a.csv is both an input and an output"),
        ("a.csv --out .", "it is a folder"),
        ("a.csv --out students.json --date-order any", "day-first, month-first"),
    ],
)
def test_bad_input_exits_2_and_leaves_every_file_as_it_was(folder, capsys, arguments, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert fit(arguments) == 2
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
