import numpy as np
import pytest

from tutorium.student import PRESETS, Population
from tutorium.student.state import ENGAGEMENT, FATIGUE, LEARNED, PEAK
from tutorium.tutoring import Batch, Scenario
from tutorium.tutors import make_tutor
from tutorium.tutors.belief import Belief

SIZE = 300


def believed_and_true(scenario, steps):
    batch, tutor, belief = Batch(scenario, SIZE), make_tutor("random"), Belief(scenario, SIZE)
    picture = belief.update(observations := batch.reset(range(SIZE)), 0, None)
    tutor.begin(scenario, np.arange(SIZE, dtype=np.uint64))
    for step in range(steps):
        codes = tutor.choose(observations, step)
        observations = batch.step(codes).observations
        picture = belief.update(observations, step + 1, codes)
    return picture, batch


def logit(mastery):
    return np.log(mastery / (1 - mastery))


def test_where_mastery_is_seen_the_rest_of_the_memory_is_recovered():
    picture, batch = believed_and_true(Scenario("long_term_retention"), 40)
    memory = batch.state.students.memory[..., :SIZE]
    assert picture.learned == pytest.approx(memory[LEARNED].T, abs=1e-6)
    assert picture.peak == pytest.approx(memory[PEAK].T, abs=1e-6)
    assert not picture.doubt.any()


@pytest.mark.parametrize(
    "students",
    [PRESETS["mixed"], Population(ability_spread=1.0, form_spread=0.4, untaught_forgetting=0.0)],
    ids=["topics differ", "students differ"],
)
def test_a_hidden_student_is_about_as_far_from_the_belief_as_it_doubts(students):
    scenario = Scenario("hidden_student", students=students)
    picture, batch = believed_and_true(scenario, 60)
    errors = logit(batch.state.students.memory[LEARNED, :, :SIZE].T) - logit(picture.learned)
    assert abs(errors.mean()) < 0.1
    assert (errors / picture.doubt).std() == pytest.approx(1.0, abs=0.25)
    assert errors.std() < 0.65 * Belief(scenario, 1).prior().doubt.mean()


def test_a_hidden_students_mood_follows_from_the_answers():
    picture, batch = believed_and_true(Scenario("hidden_student", students="restless"), 30)
    vitals = batch.state.students.vitals[:, :SIZE]
    assert picture.engagement == pytest.approx(vitals[ENGAGEMENT])
    assert picture.fatigue == pytest.approx(vitals[FATIGUE])
