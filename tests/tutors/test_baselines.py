import numpy as np
import pytest

from tutorium.evaluation import evaluate
from tutorium.evaluation.compare_tutors import DEFAULT_TUTORS
from tutorium.tutoring import TASKS, Scenario
from tutorium.tutors import make_tutor


class OneAtATime:
    """Hides a tutor's batch methods, so that it is played as a user's class is."""

    def __init__(self, name):
        tutor = make_tutor(name)
        self.reset, self.act = tutor.reset, tutor.act


@pytest.mark.parametrize(
    ("task", "least", "lead"),
    [
        ("single_subject_mastery", 0.70, 0.40),
        ("multi_subject_balance", 0, 0.06),
        ("long_term_retention", 0, 0.25),
    ],
)
def test_the_heuristic_is_well_ahead_of_random(task, least, lead):
    heuristic, random = (
        evaluate(name, Scenario(task)).score.mean for name in ("heuristic", "random")
    )
    assert heuristic >= max(least, random + lead)


@pytest.mark.parametrize("task", TASKS)
def test_the_success_threshold_separates_the_heuristic_from_blind_tutors(task):
    scores = [
        evaluate(name, Scenario(task)).score.mean for name in ("random", "round-robin", "heuristic")
    ]
    assert max(scores[:2]) < TASKS[task].success_threshold < scores[2]


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("name", DEFAULT_TUTORS)
def test_a_tutor_teaches_the_same_in_a_batch_and_alone(name, task):
    together, alone = (
        evaluate(tutor, Scenario(task), episodes=3).outcomes for tutor in (name, OneAtATime(name))
    )
    assert np.array_equal(together.scores, alone.scores)
    assert np.array_equal(together.returns, alone.returns)
    assert together.curve == pytest.approx(alone.curve)
