"""A tutor that `tutorium train` made."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from tutorium.errors import InputError
from tutorium.student import Population
from tutorium.support.files import StrPath
from tutorium.tutoring import TASKS, Scenario
from tutorium.tutoring.actions import METHODS, Codes
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.base import BatchTutor, Seeds
from tutorium.tutors.belief import Belief
from tutorium.tutors.features import Features
from tutorium.tutors.network import rank_methods, rank_topics
from tutorium.tutors.weights import SUFFIX, Weights, load_weights

SHIPPED = Path(__file__).with_name("shipped")


@cache
def shipped_weights(task: str) -> Weights:
    if task not in TASKS:
        raise InputError(f"task: weights are shipped for {', '.join(TASKS)}, not for {task}")
    return replace(load_weights(SHIPPED / f"{task}{SUFFIX}"), origin="the shipped weights")


class TrainedTutor(BatchTutor):
    """Takes the network's first choice. Without `weights`, it uses those shipped for the task."""

    def __init__(
        self, students: StrPath | Population | None = None, *, weights: Weights | None = None
    ) -> None:
        super().__init__(students)
        self._weights = weights
        self.reads_masteries = weights is not None and weights.header.observation == "masteries"

    def begin(self, scenario: Scenario, seeds: Seeds) -> None:
        weights = self._weights or shipped_weights(scenario.task.id)
        weights.require_fit(scenario)
        super().begin(scenario, seeds)
        self._layers = weights.layers
        self._belief, self._features = Belief(scenario, len(seeds)), Features(scenario)
        self._taught: Codes | None = None

    def overruled(self, taught: Codes) -> None:
        self._taught = taught

    def choose(self, observations: Vectors, step: int) -> Codes:
        features = self._features(self._belief.update(observations, step, self._taught), step)
        priorities, encodings = rank_topics(self._layers, features)
        topic = priorities.argmax(axis=1)
        # One matrix product a row: BLAS may round a row differently in a taller matrix.
        chosen = (np.arange(len(topic))[:, None], topic[:, None])
        logits = rank_methods(self._layers, features[chosen], encodings[chosen])
        taught: Codes = topic * METHODS + logits.argmax(axis=1)
        self._taught = taught
        return taught
