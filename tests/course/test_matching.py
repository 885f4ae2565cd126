import json
import re
from pathlib import Path

import pytest

from tests.explanation.fakes import fake_models
from tests.learners.classes import STUDENTS
from tutorium.cli import main
from tutorium.cli.model_options import models_from
from tutorium.course import ingest, load_course, matching
from tutorium.errors import InputError
from tutorium.lesson import LessonEpisode, Lessons
from tutorium.student import Curriculum

NOTES = {
    "week1.md": "# Sharing a cake\n\nFractions name parts. Two fractions are equal if they name "
    "the same part. To add fractions, give the fractions one denominator.",
    "week2.md": "# Corners\n\nAngles measure turns. Right angles have 90 degrees. The angles of a "
    "triangle add up to two right angles, and opposite angles are equal.",
    "trip.md": "# The trip\n\nThe coach leaves from the front gate at nine. Bring a packed lunch, "
    "a warm coat and the signed form from your parents.",
    "Ratios.md": "# Mixing paint\n\nGreen paint takes two tins of blue for every three of yellow. "
    "Doubling both amounts gives more paint of the same shade.",
}


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if "slow" not in request.keywords:
        monkeypatch.setattr(matching, "load_models", fake_models)
        monkeypatch.setattr("tutorium.cli.ingest.models_from", lambda _: fake_models())
    Path("notes").mkdir()
    for name, text in NOTES.items():
        Path("notes", name).write_text(text)
    Path("class.json").write_text(STUDENTS.to_json())


def skills_by_title(corrections=None, **world):
    if corrections:
        Path("fix.yaml").write_text(corrections)
    found = ingest(
        "notes", corrections=corrections and "fix.yaml", **world or {"students": "class.json"}
    )
    return {match.title: match.skill for match in found.matches}


def test_ones_own_notes_and_class_make_a_lesson(capsys):
    command = ["ingest", "notes", "--out", "course.jsonl"]
    assert main(command) == 0
    with pytest.raises(InputError, match=r"no passage for any topic.*--students"):
        Lessons("course.jsonl", "all", curriculum=Curriculum(subjects={"c": ["angles"]}))
    assert main([*command, "--students", "class.json", "--report"]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"Skill angles:\n\W+week2-", printed)
    assert "No skill:\n  ? trip-" in printed
    assert "<mark>none ?</mark>" in Path("course.html").read_text("utf-8")

    episode = LessonEpisode(Lessons("course.jsonl", "all", students="class.json"), 0)
    assert len(episode.observation()["topics"]) == 3
    choice = {
        "subject": "course",
        "topic": "angles",
        "activity_type": 1,
        "difficulty": 1,
        "strategy": 1,
    }
    assert "Angles measure turns" in episode.step(choice).observation["passage"]


def test_the_summary_says_how_each_match_was_made(capsys):
    Path("skills.yaml").write_text("subjects: {maths: [Fractions, ratios, volume]}")
    assert (
        main(["ingest", "notes", "--out", "c.jsonl", "--curriculum", "skills.yaml", "--json"]) == 0
    )
    summary = json.loads(capsys.readouterr().out)
    made = {each["skill"]: each["by"] for each in summary["matches"]}
    assert made == {"Fractions": "meaning", "ratios": "name", None: "meaning"}
    assert summary["skills_without_passage"] == ["volume"]
    assert {each.topic for each in load_course("c.jsonl")} == {"fractions", "ratios", None}


def test_a_correction_names_a_passage_by_id_title_or_file_and_the_narrowest_wins():
    [trip] = ingest("notes/trip.md").excerpts
    found = skills_by_title(
        f"passages:\n  trip.md: ratios\n  {trip.id}: Angles\n"
        "  sharing a cake: none\n  Ratios.md: fractions"
    )
    assert found == {
        "The trip": "angles",
        "Sharing a cake": None,
        "Mixing paint": "fractions",
        "Corners": "angles",
    }


def test_numbered_skills_are_matched_once_they_are_described():
    numbered = Curriculum(subjects={"course": ["1", "2", "3"]})
    with pytest.raises(InputError, match="do not say what they are about"):
        skills_by_title(curriculum=numbered)
    found = skills_by_title("skills: {1: angles, 2: fractions}", curriculum=numbered)
    assert (found["Corners"], found["Sharing a cake"], found["The trip"]) == ("1", "2", None)


@pytest.mark.parametrize(
    ("corrections", "cause"),
    [
        ("passages: {week9.md: angles}", "no passage has the id, title, heading or file week9.md"),
        ("passages: {week1.md: angels}", "unknown skill 'angels'"),
        ("week1.md: angles", "week1.md: Extra inputs"),
    ],
)
def test_a_mistaken_correction_is_refused_and_nothing_is_written(corrections, cause):
    Path("fix.yaml").write_text(corrections)
    with pytest.raises(InputError, match=cause):
        ingest("notes", "course.jsonl", students="class.json", corrections="fix.yaml")
    assert not Path("course.jsonl").exists()


def test_a_model_that_fails_leaves_no_course_without_skills(monkeypatch):
    monkeypatch.setattr("tutorium.cli.ingest.models_from", models_from)
    Path("empty").mkdir()  # and with a folder of models, none is downloaded
    command = "ingest notes --out course.jsonl --students class.json --models empty"
    assert main(command.split()) == 1
    assert not Path("course.jsonl").exists()


@pytest.mark.slow
def test_a_skill_is_found_by_meaning_without_its_words():
    skills = Curriculum(subjects={"course": ["geometry", "rational numbers", "photosynthesis"]})
    found = skills_by_title(curriculum=skills)
    assert (found["Corners"], found["Sharing a cake"]) == ("geometry", "rational numbers")
    assert found["The trip"] is None
