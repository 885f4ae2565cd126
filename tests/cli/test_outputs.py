"""Each command knows its own files, as this and the first release wrote them, and no others."""

import json
from pathlib import Path

import pytest

from tests.course.documents import paragraph
from tutorium.cli import compare, demo, fit, main, train
from tutorium.cli.eval_hosted import EPISODES
from tutorium.course.ingestion import COURSE, REPORT
from tutorium.dialogue import batch
from tutorium.evaluation.grading import GRADES
from tutorium.support.pages import render_page

STORED = Path(__file__).parents[1] / "promises/stored"
GRADE = {"id": 1, "composite": 0.5, "reward": 0.5, "versions": {}}


def page(title):
    blank = render_page("tutorium.support", "page.html")
    return blank.replace("<title>", f"<title>{title}").encode()


SAMPLES = {
    COURSE: (STORED / "course_1.jsonl").read_bytes(),
    fit.KINDS["out"]: (STORED / "population_1.json").read_bytes(),
    train.WEIGHTS: (STORED / "weights_1.safetensors").read_bytes(),
    fit.KINDS["predictions"]: b"row,p,tutorium,environment\n1,0.5,0.1.0,adaptive-tutor-env-v0\n",
    GRADES: json.dumps(GRADE).encode(),
    batch.GRADES: json.dumps(dict.fromkeys(("id", *batch.NUMBERS, "findings"), 0)).encode(),
    EPISODES: json.dumps({"format": 1, "response": "Yes.", "model": "m"} | GRADE).encode(),
    REPORT: page("Your course"),
    fit.KINDS["report"]: page("Students fitted to answers"),
    compare.PAGE: page("Tutors on hidden_student"),
    demo.PAGE: page("Demo"),
}
USERS_OWN = [
    b'{"format": 1, "id": "a", "text": "Ice melts."}\n',
    b'{"id": 1, "source": "Ice melts.", "response": "Yes."}\n',
    b'{"format": 1, "name": "mine", "learning_rate": 0.5}',
    b"student,skill,correct\n1,a,0\n",
    b"<!doctype html><title>Your course</title>",
    b"# Notes\n",
    bytes(range(256)),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    for number, name in enumerate("ab"):
        Path(f"notes/{name}.md").write_text(f"# Levers\n\n{paragraph(number, 10)}")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", SAMPLES, ids=lambda kind: kind.name)
def test_a_kind_is_its_own_sample_alone(kind):
    for content in [*SAMPLES.values(), *USERS_OWN]:
        Path("file").write_bytes(content)
        assert kind.recognises(Path("file")) == (content == SAMPLES[kind])


@pytest.mark.parametrize(
    ("line", "mine"),
    [
        ("ingest --out notes/a.md notes/b.md", "notes/a.md"),
        ("ingest notes --out notes/mine.jsonl", "notes/mine.jsonl"),
        ("ingest notes --out course.jsonl --report", "course.html"),
        ("fit a.csv --out b.csv", "b.csv"),
        ("fit a.csv --out students.json", "students.html"),
        ("fit a.csv --test t.csv --out s.json --predictions b.csv", "b.csv"),
        ("eval --task explain --out mine.jsonl", "mine.jsonl"),
        ("eval --task lesson --out mine.jsonl", "mine.jsonl"),
        ("compare", "compare.html"),
        ("train --out model.safetensors", "model.safetensors"),
        ("demo --out notes", "notes/index.html"),
    ],
)
def test_a_users_file_is_refused_by_name(capsys, line, mine):
    Path(mine).write_bytes(USERS_OWN[0])
    before = files()
    assert main(line.split()) == 2
    assert f"{mine} exists and is not" in capsys.readouterr().err
    assert files() == before


def test_a_damaged_file_does_not_cost_the_course_its_rows(capsys):
    line = ["ingest", "notes", "--out", "notes/course.jsonl", "--report"]
    assert [main(line), main(line)] == [0, 0]
    Path("notes/b.md").write_bytes(b"\0" * 9)
    before = files()
    assert main(line) == 2
    assert "course.jsonl is kept" in capsys.readouterr().err
    assert files() == before
    assert main([*line, "--force"]) == 2
    assert len(Path("notes/course.jsonl").read_text().splitlines()) == 1


def test_saved_models_replace_only_their_own_copies(tmp_path, monkeypatch, capsys):
    (weights := tmp_path / "weights").write_text("the hub's")
    monkeypatch.setattr("tutorium.explanation.backends.files.hub_file", lambda *_: weights)
    line = ["grade", "--save-models", "models"]
    assert [main(line), main(line)] == [0, 0]
    (tuned := next(Path("models").rglob("*.safetensors"))).write_text("fine-tuned")
    assert (main(line), tuned.read_text()) == (2, "fine-tuned")
    assert str(tuned) in capsys.readouterr().err
    assert (main([*line, "--force"]), tuned.read_text()) == (0, "the hub's")
