"""Logs from the real simulator give back the population that wrote them."""

import numpy as np
import pytest

from benchmarks.fit_recovery import KNOWN, STEP_SECONDS, simulated_log
from tutorium.fitting import identification
from tutorium.student import Population

REALISTIC = KNOWN["like real students"]


@pytest.fixture(scope="module")
def realistic(fitted):
    return fitted(simulated_log(REALISTIC, students=400, steps=60))


def test_the_standard_student_is_recovered(fitted):
    known, found = Population(), fitted(simulated_log(Population(), 300, 60)).population
    for name in ("learning_rate", "miss_learning", "zone_width", "memory"):
        assert getattr(found, name) == pytest.approx(getattr(known, name), rel=0.25), name
        assert name not in found.assumed or name == "memory"
    assert found.provenance["unidentified"]["memory"] == identification.TOO_SHORT
    # Only differences have a meaning: a fit puts the average item at 0.
    assert np.subtract(found.difficulties, found.initial_ability) == pytest.approx(
        np.subtract(known.difficulties, known.initial_ability), abs=0.3
    )
    assert found.step_seconds == STEP_SECONDS
    assert 0.5 < found.budget_scale < 2


def test_differences_between_students_are_recovered(realistic):
    for name in ("ability_spread", "topic_spread", "form_spread", "form_persistence"):
        assert getattr(realistic.population, name) == pytest.approx(
            getattr(REALISTIC, name), abs=0.1
        )
    assert realistic.population.difficulties == pytest.approx(REALISTIC.difficulties, abs=0.1)


def test_simulated_learning_curves_follow_the_real_ones(realistic):
    curve = realistic.learning_curves["curves"]["all topics"]
    assert curve[10]["real"] - curve[0]["real"] > 0.1
    assert realistic.learning_curves["mean_gap"] < 0.02


def test_a_memory_that_the_log_outlasts_is_identified(fitted):
    found = fitted(simulated_log(Population(memory=25), students=60, steps=60)).population
    assert found.memory == pytest.approx(25, rel=0.3)
    assert "memory" not in found.assumed


def test_a_learning_rate_that_a_tiny_log_gets_wrong_is_not_called_identified(fitted):
    found = fitted(simulated_log(REALISTIC, students=5, steps=40, seed=2)).population
    assert found.learning_rate < REALISTIC.learning_rate / 2
    assert "learning_rate" in found.assumed


def test_students_who_never_forget_are_given_no_forgetting(fitted):
    result = fitted(simulated_log(KNOWN["never forgets"], students=100, steps=60))
    assert result.population.memory is None
    assert result.unidentified["memory"] == identification.NO_SIGN
