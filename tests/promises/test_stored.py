"""A sample of each stored format opens, whole. The samples never change; a new format adds one."""

import json
import shutil
from pathlib import Path

import pytest

from tests.explanation.fakes import fake_models
from tutorium import Grader
from tutorium.core import Setup, find_environment
from tutorium.course import Origin, load_course
from tutorium.evaluation import evaluate, format_1
from tutorium.evaluation.hosted import HostedRun, reply_key
from tutorium.learners import Recommender
from tutorium.student import load_curriculum, load_population
from tutorium.support.chat import ChatModel
from tutorium.support.journal import Journal
from tutorium.tutoring import Scenario


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "stored")


def holds(loaded, saved):
    """Whether all that was saved is there. A later release may add fields."""
    if isinstance(saved, dict):
        return all(key in loaded and holds(loaded[key], value) for key, value in saved.items())
    return loaded == saved


def test_curriculum_1(stored):
    curriculum = load_curriculum(stored / "curriculum_1.yaml")
    assert curriculum.name == "first-year Spanish"
    assert [topic.topic for topic in curriculum.topics] == ["present tense", "past tense", "food"]
    assert curriculum.earlier_topics == ((), (0, 2), ())


def test_population_1(stored):
    path = stored / "population_1.json"
    assert holds(load_population(path).model_dump(mode="json"), json.loads(path.read_text()))
    result = evaluate("round-robin", Scenario("hidden_student", students=path), episodes=10)
    assert result.score.mean == pytest.approx(0.782663169, abs=1e-9)


def test_population_2(stored):
    path = stored / "population_2.json"
    assert holds(load_population(path).model_dump(mode="json"), json.loads(path.read_text()))
    recommender = Recommender(path)
    learner = recommender.learner()
    learner.record("q1", True)
    assert recommender.next(learner).probability_correct == pytest.approx(0.530460668, abs=1e-9)


def test_course_1(stored):
    path = stored / "course_1.jsonl"
    levers, notes = load_course(path)
    assert levers.prerequisites == [("fulcrum", "lever"), ("fulcrum", "torque")]
    assert levers.origin == Origin(file="week1/levers.pdf", page=3, heading="2.1 Levers")
    assert holds(levers.to_row(), json.loads(path.read_text().splitlines()[0]))
    assert (notes.subject, notes.prerequisites, notes.split) == (None, [], "test")


def test_weights_1(stored):
    result = evaluate(str(stored / "weights_1.safetensors"), episodes=50)
    # A near tie between two actions may fall the other way on another processor.
    assert result.score.mean == pytest.approx(0.8176, abs=0.002)


def test_unfinished_batch_1(stored):
    out, job = stored / "batch_1.jsonl", {"input": "sample", "versions": None}
    format_1.adopt_batch(out, job, ["a", "b"], restart=False)
    with Journal.beside(out, job) as journal:
        assert list(journal.entries()) == [(0, {"id": "a", "reward": 0.5})]


def test_unfinished_evaluation_1(stored):
    assert format_1.saved_episodes(format_1.evaluation_file(stored, {"model": "sample"})) == {
        0: {"reply": "Heat flows.", "reward": 0.5},
        2: {"reply": "Ice melts."},
    }


def test_unfinished_lessons_1(stored):
    """The sample is named by a hash of its whole job, with the prompt and the students."""
    choices = {"course": stored / "course_1.jsonl", "curriculum": None, "students": None}
    setup = Setup(find_environment("lesson-env"), "test", **choices)
    run = HostedRun(ChatModel("m", "http://127.0.0.1:1/v1"), setup, Grader(fake_models()))
    with Journal.named_by_job(stored, "eval", run.job) as journal:
        format_1.adopt_evaluation(journal, run.job, choices, run.versions)
        assert journal.get(reply_key(1, 2)) == {"reply": ["Levers first."]}
