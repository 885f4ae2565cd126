import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tutoring import reference
from tests.tutoring.reference import ACTION
from tutorium.student import Curriculum, Population, exp_log
from tutorium.student.randomness import bits_at
from tutorium.tutoring import Batch, Episode, Scenario
from tutorium.tutoring.actions import encode

METHODS = list(itertools.product(range(4), range(3), range(3)))


def identical_students(mastery, **traits):
    return Population(initial_ability=reference.logit(mastery), topic_spread=0, **traits)


def gains(mastery, wait=0, **traits):
    """The gain of each (activity, difficulty, strategy) on algebra, whatever the answer."""
    students = identical_students(mastery, miss_learning=1, **traits)
    batch = Batch(Scenario("long_term_retention", students=students), len(METHODS))
    batch.reset([0] * len(METHODS))
    for _ in range(wait):
        batch.step(np.full(len(METHODS), encode(24, 0, 0, 0)))
    before = batch.masteries[:, 0]
    batch.step([encode(0, *method) for method in METHODS])
    return dict(zip(METHODS, batch.masteries[:, 0] - before, strict=True))


def best(mastery, wait=0):
    table = gains(mastery, wait)
    return max(table, key=table.get)


@given(st.floats(-700, 700))
def test_exp_matches_the_c_library(x):
    assert exp_log.exp(x) == pytest.approx(math.exp(x), rel=1e-15, abs=0)


@given(st.floats(1e-300, 1e300))
def test_log_matches_the_c_library(x):
    assert exp_log.log(x) == pytest.approx(math.log(x), rel=1e-15, abs=0)


def test_the_stream_is_splitmix64():
    # Seed 0 scrambles to state 0, whose first output is the algorithm's published one.
    assert bits_at(np.zeros(1, np.uint64), 0)[0] == 0xE220A8397B1DCDAF


@pytest.mark.parametrize(("mastery", "level"), list(itertools.product([0.15, 0.5, 0.85], range(3))))
def test_answers_are_drawn_from_the_two_parameter_model(mastery, level):
    size = 20_000
    batch = Batch(Scenario("hidden_student", students=identical_students(mastery)), size)
    batch.reset(np.arange(size, dtype=np.uint64))
    seen = batch.step(np.full(size, encode(0, 1, level, 1))).observations
    share = seen[:, batch.scenario.layout["correct_answers"]][:, 0].mean()
    expected = reference.two_pl(mastery, level)
    assert share == pytest.approx(expected, abs=4 * math.sqrt(expected * (1 - expected) / size))


def test_the_documented_learning_equation_holds():
    excess = 0.0 - reference.logit(0.4)
    match, attention = 1 / (1 + (excess / 1.5) ** 2), 0.6 + 0.4 * 0.85
    assert gains(0.4)[1, 1, 1] == pytest.approx(match * attention * 0.42 * (1 - 0.4))


def test_every_activity_difficulty_and_strategy_is_best_somewhere():
    assert best(0.05) == (0, 0, 0)
    assert best(0.2) == (1, 0, 0)
    assert best(0.5) == (1, 1, 1)
    assert best(0.85) == (2, 2, 1)
    assert best(0.7, wait=30) == (3, 1, 2)


def test_gain_grows_with_the_activitys_rate():
    table = gains(0.4)
    per_rate = [
        table[activity, 1, 1] / rate for activity, rate in enumerate((0.21, 0.42, 0.33, 0.27))
    ]
    assert per_rate == pytest.approx([per_rate[0]] * 4)


def test_work_that_is_far_too_hard_sets_the_student_back():
    assert gains(0.1)[1, 2, 0] < 0 < gains(0.001)[1, 0, 0]


def test_low_engagement_and_fatigue_slow_learning():
    assert gains(0.4, initial_engagement=0.2)[1, 1, 1] < gains(0.4)[1, 1, 1]
    steady = {"wait": 10, "boredom": 0, "initial_engagement": 1}
    assert gains(0.4, tiring=5, **steady)[1, 1, 1] < gains(0.4, **steady)[1, 1, 1]


def test_a_weak_prerequisite_slows_learning_except_in_the_specified_tasks():
    def gain(task, **options):
        batch = Batch(Scenario(task, students=identical_students(0.3), **options), 1)
        batch.reset([1])
        batch.step([encode(2, 1, 0, 1)])
        return batch.masteries[0, 2] - 0.3

    own = Curriculum(subjects={"s": ["a", "b", "c"]}, prerequisites={"c": ["a"]})
    free = gain("multi_subject_balance")
    assert gain("hidden_student") == pytest.approx(free * (0.25 + 0.75 * 0.3 / 0.6))
    assert gain("multi_subject_balance", curriculum=own) == pytest.approx(gain("hidden_student"))


def test_quality_scales_the_gain_and_strain_costs_engagement():
    start = Episode(seed=2).observation()["masteries"]["mathematics"]["algebra"]

    def after(**lesson):
        observation = Episode(seed=2).step(ACTION, **lesson).observation
        return observation["masteries"]["mathematics"]["algebra"] - start, observation["engagement"]

    gain, engagement = after()
    assert after(quality=0.5, strain=0.1) == pytest.approx((gain / 2, engagement - 0.1))
    assert after(quality=0)[0] == 0
    assert after(quality=-1)[0] < 0
