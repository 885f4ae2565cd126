import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.learner_logs import synthetic_log
from tutorium.fitting.filtering import Filter
from tutorium.fitting.histories import Catalogue, build_histories
from tutorium.fitting.items import Gaussians
from tutorium.fitting.parameters import NAMES, PRIORS, Values
from tutorium.fitting.populations import values_of
from tutorium.fitting.stages import ACTIVITY, STRATEGY
from tutorium.student import Population, Topic, formulas
from tutorium.student.state import CORRECT
from tutorium.tutoring import Batch, Scenario
from tutorium.tutoring.actions import encode


def filter_of(log, step_seconds):
    students = Population(step_seconds=step_seconds)
    return Filter(build_histories(log.usable, Catalogue.of(log.usable), students))


@pytest.mark.parametrize("untaught_forgetting", [1, 0.3])
def test_with_nothing_in_doubt_the_filter_follows_the_simulator(as_log, untaught_forgetting):
    students = Population(topic_spread=0, memory=40, untaught_forgetting=untaught_forgetting)
    batch = Batch(Scenario("long_term_retention", students=students), 1)
    batch.reset([0])
    rows, chances = [], []
    for step, (topic, level) in enumerate(np.random.default_rng(0).integers(3, size=(80, 2))):
        theta = formulas.ability(batch.masteries[0, topic])
        chances.append(formulas.probability_correct(theta, students.difficulties[level], 1.7))
        batch.step([encode(topic, ACTIVITY, level, STRATEGY)])
        correct = batch.state.students.vitals[CORRECT, 0]
        rows.append(("s", topic, step, correct, step, students.difficulties[level]))
    frame = pd.DataFrame(rows, columns=["student", "skill", "item", "correct", "timestamp", "b"])

    inference = filter_of(as_log(frame), step_seconds=1)
    values, levels = values_of(students, [Topic("any", name) for name in "abc"])
    inference.set_levels(levels)
    predicted = inference.predict(values, Gaussians(frame["b"].to_numpy(), np.zeros(len(frame))))
    assert predicted == pytest.approx(chances, abs=1e-4)


def test_the_gradient_is_that_of_the_likelihood(as_log):
    inference = filter_of(as_log(synthetic_log("skill builder", 400)), step_seconds=5_000)
    histories = inference.histories
    shared = {name: prior.centre for name, prior in PRIORS.items()} | {"forgetting": 0.01}
    values = Values(shared, np.full(histories.topics, 0.2), *np.ones((2, histories.topics)))
    items = Gaussians(*np.full((2, len(histories.item_of_encounter)), 0.3))

    def likelihood(name, nudge):
        moved = replace(values, shared=shared | {name: shared[name] * math.exp(nudge)})
        if name == "initial_ability":
            moved = replace(values, initial_abilities=values.initial_abilities + nudge)
        chances = inference.predict(moved, items)
        return np.log(np.where(histories.rows["correct"], chances, 1 - chances)).sum()

    expected = [(likelihood(name, 1e-6) - likelihood(name, -1e-6)) / 2e-6 for name in NAMES]
    slopes = inference.slopes(values, items, range(histories.students))
    assert slopes.shared == pytest.approx(expected, rel=0.01, abs=0.002)
