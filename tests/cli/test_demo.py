import pytest
from bs4 import BeautifulSoup

from tests.explanation.fakes import fake_models
from tutorium import __version__
from tutorium.cli import demo, main
from tutorium.dialogue import Reader
from tutorium.explanation import Grader


@pytest.mark.slow
def test_the_page_shows_every_tutor_and_what_is_wrong_with_the_bad_explanation(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path)]) == 0
    assert (tmp_path / "index.html").as_uri() in capsys.readouterr().out
    page = BeautifulSoup((tmp_path / "index.html").read_text(encoding="utf-8"), "html.parser")

    assert page.img["src"].startswith("data:image/svg+xml")
    rows = [[cell.text for cell in row("td")] for row in page.table("tr")[1:]]
    scores = {name: first_task.split()[0] for name, first_task, *_ in rows}
    assert set(demo.TUTORS) < set(scores)
    assert float(scores["no teaching"]) < float(scores["random"]) < float(scores["heuristic"])

    good, bad = page("article")
    assert "passed" in good.h3.text
    assert "failed" in bad.h3.text
    marked = " ".join(mark.text for mark in bad("mark"))
    assert "does not change" in marked
    assert "300 / 200 = 2.5" in marked
    assert "A year has 12 months" in page.find(id="dialogue").text


def test_the_page_names_the_package_both_environments_and_the_models(tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "grader_from", lambda _: Grader(fake_models()))
    monkeypatch.setattr(demo, "TUTORS", ("random",))
    monkeypatch.setattr(demo, "EPISODES", 2)
    monkeypatch.setattr(demo, "Reader", lambda **_: Reader(fake_models()))
    assert main(["demo", "--out", str(tmp_path)]) == 0
    footer = BeautifulSoup((tmp_path / "index.html").read_text("utf-8"), "html.parser").footer.text
    revisions = fake_models().revisions.values()
    for name in (__version__, "adaptive-tutor-env-v0", "teaching-env-v1", *revisions):
        assert name in footer


def test_a_folder_that_cannot_be_written_is_refused_before_any_work(tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert main(["demo", "--out", str(tmp_path / "taken")]) == 2
    output = capsys.readouterr()
    assert "cannot write" in output.err
    assert output.out == ""
