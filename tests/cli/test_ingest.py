import json
import subprocess
import sys

import pytest

from tests.course import documents
from tests.course.documents import SCANNED_PAGE, column, paragraph, pdf
from tutorium.cli import main
from tutorium.course import load_course


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.md").write_text(f"# Levers\n\n{paragraph(0, 10)}\n\n© 2024 The School")
    return tmp_path


def rows(folder):
    return [json.loads(line) for line in (folder / "out.jsonl").read_text().splitlines()]


def test_every_format_goes_into_one_course(folder, capsys):
    (folder / "book.pdf").write_bytes(pdf([column(paragraph(1, 10), 60, 100)]))
    (folder / "deck.pptx").write_bytes(documents.small_deck())
    (folder / "handout.docx").write_bytes(documents.small_handout())
    (folder / "plain.txt").write_text(paragraph(2, 10))
    labels = ["--subject", "Physics", "--topic", "mechanics", "--difficulty", "0"]
    assert main(["ingest", ".", "--out", "out.jsonl", *labels]) == 0
    assert len(load_course("out.jsonl")) == 5
    for row in rows(folder):
        assert list(row) == [
            *("format", "id", "title", "subject", "topic", "difficulty"),
            *("text", "concepts", "prerequisites", "origin"),
        ]
        assert (row["format"], row["subject"], row["difficulty"]) == (1, "physics", "easy")
        assert row["concepts"]
    summary = capsys.readouterr().out
    assert "left out, in words: boilerplate 4" in summary
    assert "Wrote 5 excerpts to out.jsonl." in summary


def test_a_jsonl_row_stays_one_excerpt_with_its_id_and_graph(folder):
    graph = {"concepts": ["Lever", "work"], "prerequisites": [["work", "Lever"]]}
    typed = [{"id": "long", "text": paragraph(0, 50), **graph}, {"id": 2, "text": "A gear turns."}]
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, typed)))
    assert main(["ingest", "in.jsonl", "--out", "out.jsonl"]) == 0
    long, short = rows(folder)
    assert typed[0].items() <= long.items()
    assert (short["id"], short["text"], short["origin"]) == (
        "2",
        "A gear turns.",
        {"file": "in.jsonl"},
    )


def test_a_course_comes_through_ingest_unchanged(folder):
    main(["ingest", "notes.md", "--out", "first.jsonl"])
    main(["ingest", "first.jsonl", "--out", "out.jsonl"])
    assert (folder / "out.jsonl").read_bytes() == (folder / "first.jsonl").read_bytes()


def test_the_others_go_on_and_the_exit_code_says_that_one_failed(folder, capsys):
    (folder / "scan.pdf").write_bytes(pdf([SCANNED_PAGE]))
    assert main(["ingest", "scan.pdf", "notes.md", "--out", "out.jsonl", "--json"]) == 2
    printed = capsys.readouterr()
    assert "scan.pdf: it has no text layer" in printed.err
    assert [file["excerpts"] for file in json.loads(printed.out)["files"]] == [0, 1]
    assert len(rows(folder)) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.md"], "missing.md: there is no such file"),
        (["notes.md", "--subject", "alchemy"], "choose from math"),
        (["notes.md", "--difficulty", "9"], "choose from easy"),
        (["notes.md", "--report", "notes.md/page.html"], "cannot write"),
        (["notes.md", "--report", "out.jsonl"], "different files"),
        (["notes.md", "--report", "week2.md"], "would overwrite the document week2.md"),
    ],
)
def test_a_run_without_excerpts_keeps_the_old_course(folder, capsys, arguments, message):
    (folder / "out.jsonl").write_text("old")
    assert main(["ingest", *arguments, "--out", "out.jsonl", "--force"]) == 2
    assert message in capsys.readouterr().err
    assert (folder / "out.jsonl").read_text() == "old"


def test_the_report_shows_each_excerpt_with_its_graph_and_text_stays_text(folder):
    trap = "<script>alert(1)</script> ![a](http://example.org/a.png) $<img>$"
    row = {"id": "a", "title": trap, "text": f"{paragraph(1)} {trap}", "concepts": ["<script>"]}
    (folder / "in.jsonl").write_text(json.dumps(row))
    assert main(["ingest", "notes.md", "in.jsonl", "--out", "out.jsonl", "--report"]) == 0
    page = (folder / "out.html").read_text()
    assert page.count("<svg") == 2
    assert paragraph(0, 10) in page
    assert "© 2024 The School" in page
    assert "<script" not in page
    assert "<img" not in page


def test_plain_ingesting_loads_neither_the_simulator_nor_a_model():
    command = [sys.executable, "-X", "importtime", "-m", "tutorium", "ingest", "notes.md"]
    run = subprocess.run(
        [*command, "--out", "out.jsonl"], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "tutorium.course.cutting" in imported
    assert not imported & {"numba", "onnxruntime"}
