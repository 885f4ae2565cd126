from collections import Counter
from pathlib import Path

import pytest

import tutorium.course
from tutorium.course import ingest, load_course
from tutorium.course.excerpt import DIFFICULTIES
from tutorium.course.front_matter import split_front_matter
from tutorium.explanation.subjects import SUBJECTS, canonical_subject
from tutorium.student import load_curriculum

PASSAGES = Path(tutorium.course.__file__).with_name("passages")


@pytest.fixture(scope="module")
def course():
    return load_course()


def test_each_subject_has_sixty_passages_and_some_in_each_split(course):
    assert len(course) >= 420
    for subject in SUBJECTS:
        splits = Counter(excerpt.split for excerpt in course if excerpt.subject == subject)
        assert splits.total() >= 60
        assert splits["train"] > splits["test"] >= 3


def test_each_topic_of_the_simulator_has_each_difficulty(course):
    wanted = {
        (canonical_subject(topic.subject), topic.topic, difficulty)
        for topic in load_curriculum().topics
        for difficulty in DIFFICULTIES
    }
    assert len(wanted) == 75
    assert wanted == {(e.subject, e.topic, e.difficulty) for e in course if e.topic}


def test_passages_are_distinct_and_of_an_excerpts_length(course):
    for field in ("id", "title", "text"):
        assert len({getattr(excerpt, field) for excerpt in course}) == len(course)
    assert all(100 <= len(excerpt.text.split()) <= 400 for excerpt in course)


def test_each_file_fixes_its_split_and_is_called_model_written():
    for path in PASSAGES.rglob("*.md"):
        fields, _ = split_front_matter(path.read_text(encoding="utf-8"))
        assert fields["written_by"] == "model"
        assert fields["split"] in ("train", "test")
        assert fields["subject"] == path.relative_to(PASSAGES).parts[0]


def test_graphs_are_left_to_the_grader(course):
    assert all(excerpt.concepts is None for excerpt in course)


def test_ingesting_the_passages_loses_no_word_and_no_label(course):
    ingested = {excerpt.title: excerpt for excerpt in ingest(PASSAGES / "physics").excerpts}
    for passage in (x for x in course if x.subject == "physics" and "further" not in x.origin.file):
        excerpt = ingested[passage.title]
        assert excerpt.text.split() == passage.text.split()
        for field in ("title", "subject", "topic", "difficulty", "split"):
            assert getattr(excerpt, field) == getattr(passage, field)
