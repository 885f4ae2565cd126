import pickle

import numpy as np
import pytest

from tutorium.errors import InputError
from tutorium.evaluation import evaluate
from tutorium.student import Curriculum, Population, TopicParameters, load_population
from tutorium.tutoring import Episode, Scenario
from tutorium.tutors import make_tutor

COURSE = Curriculum(subjects={"course": ["a", "b", "c"]})
FITTED = Population(
    curriculum=COURSE,
    learning_rate=0.2,
    topics={"a": TopicParameters(initial_ability=2, difficulties=(-3, -2, 2))},
)


def score(tutor, scenario, curriculum):
    episode = Episode(scenario, 0)
    tutor.reset("hidden_student", curriculum, 0)
    while not episode.done:
        episode.step(tutor.act(episode.observation()))
    return episode.grade()["score"]


@pytest.mark.parametrize("name", ["heuristic", "mastery", "leitner"])
def test_a_tutor_expects_the_students_whom_it_teaches(name, tmp_path):
    (path := tmp_path / "class.json").write_text(FITTED.model_dump_json())
    scenario = Scenario("hidden_student", students=path)
    [right] = evaluate(name, scenario, episodes=1).outcomes.scores
    assert score(make_tutor(name), scenario, COURSE) != right
    assert score(make_tutor(name, students=path), scenario, COURSE) == right
    assert score(make_tutor(name), scenario, scenario.curriculum) == right
    assert score(make_tutor(name), scenario, load_population(path).curriculum) == right


def test_a_preset_and_a_changed_copy_reach_the_tutor_too():
    for students in ("advanced", FITTED.model_copy(update={"initial_ability": 1.5})):
        scenario = pickle.loads(pickle.dumps(Scenario("hidden_student", students=students)))
        right = evaluate("heuristic", scenario, episodes=1).outcomes.scores
        curriculum = scenario.students.curriculum or scenario.curriculum
        assert np.array_equal([score(make_tutor("heuristic"), scenario, curriculum)], right)


def test_a_curriculum_is_the_same_whoever_learns_it():
    assert FITTED.curriculum == COURSE
    assert COURSE.students is None


def test_unknown_students_are_refused_at_once():
    with pytest.raises(InputError, match="unknown students"):
        make_tutor("heuristic", "geniuses")
