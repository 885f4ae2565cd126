"""The sources of variation that fitted populations use and the presets leave off."""

import numpy as np
import pytest
from scipy.special import expit, logit

from tutorium.student import Population, TopicParameters
from tutorium.student.formulas import MEDIUM, PRACTICE, REINFORCE
from tutorium.student.state import CORRECT
from tutorium.tutoring import Batch, Scenario
from tutorium.tutoring.actions import encode

SIZE = 20_000


def started(**traits):
    students = Population(**{"initial_ability": 0, "topic_spread": 0, "memory": None} | traits)
    batch = Batch(Scenario("hidden_student", students=students), SIZE)
    batch.reset(np.arange(SIZE, dtype=np.uint64))
    return batch


def practise(batch):
    batch.step(np.full(SIZE, encode(0, PRACTICE, MEDIUM, REINFORCE)))
    return batch.state.students.vitals[CORRECT, :SIZE].copy()


def test_form_makes_neighbouring_answers_alike_and_leaves_mastery_alone():
    batch = started(learning_rate=0, form_spread=1.0, form_persistence=0.8)
    likeness = np.corrcoef([practise(batch) for _ in range(25)])
    assert likeness[0, 1] == pytest.approx(likeness[23, 24], abs=0.03)
    assert likeness[0, 1] > 0.2
    assert likeness[0, 24] == pytest.approx(0, abs=0.03)
    assert (batch.masteries == 0.5).all()


def test_learning_noise_scatters_the_taught_topic_alone():
    batch = started(learning_rate=0, learning_noise=0.2)
    for _ in range(4):
        practise(batch)
    abilities = logit(batch.masteries)
    assert (abilities[:, 0].mean(), abilities[:, 0].std()) == pytest.approx((0, 0.4), abs=0.01)
    assert not abilities[:, 1:].any()


def test_a_topic_has_a_spread_of_its_own():
    batch = started(topic_spread=0.3, topics={"algebra": TopicParameters(spread=2)})
    assert logit(batch.masteries).std(axis=0)[:2] == pytest.approx([0.6, 0.3], abs=0.01)


@pytest.mark.parametrize("share", [0, 0.4])
def test_only_what_was_taught_and_a_share_of_prior_knowledge_fade(share):
    batch = started(memory=50, untaught_forgetting=share)
    practise(batch)
    learned, lasting = batch.masteries[:, 0], (1 - share) * 0.5
    batch.abandon()

    def left(known, steps):
        return lasting + (known - lasting) * np.exp(-steps / (50 * (0.7 + 0.5 * known)))

    np.testing.assert_allclose(batch.masteries[:, 0], left(learned, 79))
    np.testing.assert_allclose(batch.masteries[:, 1], left(0.5, 80))
    taught, untaught = (expit(1.7 * logit(each)) for each in (left(learned, 99), left(0.5, 100)))
    np.testing.assert_allclose(batch.scores(), (taught + 24 * untaught) / 25)
