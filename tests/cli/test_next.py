import json
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from benchmarks.best_regression import split
from benchmarks.fit_recovery import simulated_log
from tests.learners.classes import STUDENTS
from tutorium.cli import main
from tutorium.student import Population

FORMAT_1 = Path(__file__).parents[1] / "promises/stored/population_1.json"
LOG = """\
student,skill,item,correct,time
<b>Ada</b>,Ratios,ratios 0,0,2025-03-03 09:00
<b>Ada</b>,fractions,fractions 2,1,2025-03-03 09:05
Bo,ratios,homework,1,2025-03-04 09:00
Bo,ratios,ratios 2,1,2025-03-05 09:00
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("log.csv").write_text(LOG)
    Path("class.json").write_text(STUDENTS.to_json())


@pytest.fixture
def run(capsys):
    def run(*flags, log="log.csv", students="class.json"):
        capsys.readouterr()
        assert main(["next", log, "--students", str(students), "--json", *flags]) == 0
        return {each["student"]: each for each in json.loads(capsys.readouterr().out)["learners"]}

    return run


def test_it_reads_a_log_as_the_fit_did_and_gives_the_fits_probability(run):
    log = simulated_log(Population(memory=15), 30, 50)
    log = log.assign(correct=log["correct"] * 7 + 1, timestamp=log["timestamp"] ** 1.2 // 600)
    train, test = split(log.rename(columns={"skill": "theme"}))
    test = test[test["student"] == test["student"].iloc[0]]
    for name, rows in (("train", train), ("test", test), ("so_far", test[:-1])):
        rows.to_csv(f"{name}.csv", index=False)
    flags = "--out fitted.json --predictions p.csv --skill-column theme --pass-mark 5"
    assert main(f"fit train.csv --test test.csv {flags}".split()) == 0
    saved, last = json.loads(Path("fitted.json").read_text()), test.to_dict("records")[-1]
    assert (saved["format"], len(saved["items"]), bool(saved["memory"])) == (2, 24, True)

    assert main(["next", "so_far.csv", "--students", "fitted.json", "--time-column", "when"]) == 2
    Path("pool.txt").write_text(f"{last['item']}\n")
    flags = ("--pool", "pool.txt", "--now", str(last["timestamp"]))
    [found] = run(*flags, log="so_far.csv", students="fitted.json").values()
    assert (found["item"], found["skill"]) == (str(last["item"]), last["theme"])
    assert found["probability_correct"] == pytest.approx(pd.read_csv("p.csv")["p"].iloc[-1])


def test_each_learner_gets_an_item_masteries_with_intervals_and_a_reason(run):
    ada, bo = run("--now", "latest").values()
    assert (ada["skill"], ada["answers"], bo["answers"]) == ("ratios", 2, 2)
    assert ada["item"] != "ratios 0"
    low, high = ada["intervals"]["ratios"]
    assert low < ada["masteries"]["ratios"] < high
    assert ada["masteries"]["ratios"] < bo["masteries"]["ratios"]
    assert ada["reason"].startswith("The skill ratios has the most to gain")


def test_time_runs_to_the_present_unless_told(run):
    then, now = (run(*flags)["Bo"] for flags in (["--now", "2025-03-05 10:00"], []))
    assert now["masteries"]["ratios"] < then["masteries"]["ratios"] - 0.2
    assert run("--now", "2025-03-04 12:00")["Bo"]["answers"] == 1


def test_a_new_learner_needs_no_answers(run):
    Path("empty.csv").write_text("student,skill,correct\n")
    found = run("--learner", "bo", "Cy")
    assert [(name, each["answers"]) for name, each in found.items()] == [("Bo", 2), ("Cy", 0)]
    assert run("--learner", "Cy", log="empty.csv") == {"Cy": found["Cy"]}


def test_a_log_needs_no_skills_for_fitted_items(run):
    pd.read_csv("log.csv").drop(columns="skill").to_csv("bare.csv", index=False)
    ada = [run("--now", "latest", log=log)["<b>Ada</b>"] for log in ("bare.csv", "log.csv")]
    assert ada[0] == ada[1]


def test_a_pool_may_hold_items_that_were_not_fitted(run):
    Path("pool.csv").write_text("item,skill\nhomework,\nessay,angles\n")
    found = run("--pool", "pool.csv", "--no-repeats", "--now", "latest")
    assert [each["item"] for each in found.values()] == ["homework", "essay"]


def test_a_file_of_format_1_chooses_among_the_logs_items(run):
    found = run("--now", "latest", students=FORMAT_1)
    assert found["<b>Ada</b>"]["item"] in ("homework", "ratios 2")


def test_the_page_shows_the_class_by_skill_and_names_as_text(run, capsys):
    found = run("--report", "class.html", "--now", "latest")
    page = BeautifulSoup(Path("class.html").read_text("utf-8"), "html.parser")
    assert not page.find("b")
    row = page.find("th", string="<b>Ada</b>").parent
    assert row.select_one(".chosen").text.startswith(
        f"{found['<b>Ada</b>']['masteries']['ratios']:.2f}"
    )
    assert main(["next", "log.csv", "--students", "class.json", "--report", "class.html"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("<b>Ada</b>: item ")
    assert max(map(len, printed.splitlines())) <= 80


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--students mixed", "have none of them"),
        ("--now tomorrow", "--now: 'tomorrow' is no time"),
        ("--pool pool.txt", "give their skills: typo"),
        ("--time-column when", "--time-column: unknown column 'when'"),
        ("--report log.csv", "both an input and an output"),
    ],
)
def test_bad_input_exits_2(capsys, flags, cause):
    Path("pool.txt").write_text("ratios 0\ntypo\n")
    assert main(f"next log.csv --students class.json {flags}".split()) == 2
    assert cause in capsys.readouterr().err
