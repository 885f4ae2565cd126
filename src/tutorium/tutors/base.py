"""What a tutor is."""

from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from tutorium.core.seeds import checked_seed
from tutorium.errors import EpisodeStateError
from tutorium.student import Curriculum, Population
from tutorium.support.files import StrPath
from tutorium.tutoring import Action, Observation, Scenario, Task
from tutorium.tutoring.actions import ActionLike, Codes, as_action
from tutorium.tutoring.vectors import Vectors

Seeds = NDArray[np.uint64]


class Tutor(Protocol):
    """Any class with these two methods can be evaluated and compared."""

    def reset(self, task: str, curriculum: Curriculum, seed: int) -> None:
        """Begin an episode. `seed` is for the tutor's own choices, and is not the episode's."""

    def act(self, observation: Observation) -> ActionLike: ...


class BatchTutor(ABC):
    """A tutor written once, for a batch. `reset` and `act` play it as a batch of one.

    Played through `reset`, it expects `students`, or else those whose curriculum it is given.
    """

    scenario: Scenario
    seeds: Seeds
    # For a real learner: whether to show it their earlier answers one by one, and whether its
    # vectors are those of a task with masteries or those of a hidden student.
    needs_history = True
    reads_masteries = True

    def __init__(self, students: StrPath | Population | None = None) -> None:
        self.students = students
        self._advice: dict[str, Any] | None = None
        self._pending: tuple[str | Task, Curriculum, int] | None = None

    def begin(self, scenario: Scenario, seeds: Seeds) -> None:
        """Begin one episode for each of the tutor's own seeds."""
        self.scenario, self.seeds = scenario, seeds
        self._advice = None

    def overruled(self, taught: Codes) -> None:  # noqa: B027
        """Hear that the last lesson was `taught`, and not the one that `act` gave."""

    @abstractmethod
    def choose(self, observations: Vectors, step: int) -> Codes:
        """One action code a row. A row's choice must not depend on the other rows."""

    def field(self, observations: Vectors, name: str) -> Vectors:
        return observations[:, self.scenario.layout[name]]

    def reset(self, task: str | Task, curriculum: Curriculum, seed: int) -> None:
        self._pending = (task, curriculum, checked_seed(seed))

    def act(self, observation: Observation) -> dict[str, Any]:
        if self._pending is not None:  # the budget is known only from the first observation
            (task, curriculum, seed), self._pending = self._pending, None
            budget = observation["max_steps"]
            students = curriculum.students if self.students is None else self.students
            scenario = Scenario(task, students=students, curriculum=curriculum, max_steps=budget)
            self.begin(scenario, np.array([seed], np.uint64))
        elif not hasattr(self, "scenario"):
            raise EpisodeStateError("reset the tutor before asking it to act")
        curriculum, taught = self.scenario.curriculum, observation.get("last_action")
        if taught and self._advice and taught != self._advice:
            self.overruled(np.array([as_action(taught).code(curriculum)]))
        codes = self.choose(as_vector(observation, self.scenario)[None], observation["step"])
        self._advice = Action.from_code(codes[0], curriculum).model_dump()
        return dict(self._advice)


def as_vector(observation: Observation, scenario: Scenario) -> Vectors:
    """The vector that a batch would give for this observation."""
    vector = np.empty(scenario.vector_size, np.float32)
    curriculum = scenario.curriculum
    for name, place in scenario.layout.items():
        if name == "budget_used":
            vector[place] = observation["step"] / observation["max_steps"]
        elif name == "subject_masteries":
            vector[place] = [observation[name][subject] for subject in curriculum.subjects]
        elif isinstance(observation[name], dict):
            vector[place] = [
                observation[name][subject][topic] for subject, topic in curriculum.topics
            ]
        else:
            vector[place] = observation[name]
    return vector
