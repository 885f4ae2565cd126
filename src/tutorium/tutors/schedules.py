"""Two classic ways to order a course: mastery learning and Leitner's boxes."""

import numpy as np
from numpy.typing import NDArray

from tutorium.student import formulas
from tutorium.student.state import Floats
from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import METHODS, Codes
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.base import Seeds
from tutorium.tutors.prerequisites import course_order
from tutorium.tutors.rules import RuleTutor

MASTERED_AT = 0.8
# How long a topic rests in each box, in rounds of the course.
BOX_RESTS = np.array([0.5, 1.0, 2.0, 4.0, 8.0])
_ROUNDING = 1e-6


class MasteryTutor(RuleTutor):
    """Stay on a topic until it reaches 0.8. Once all have, teach the weakest."""

    def begin(self, scenario: Scenario, seeds: Seeds) -> None:
        super().begin(scenario, seeds)
        self._order = course_order(scenario)
        self._passed = np.zeros((len(seeds), len(self._order)), bool)

    def pick(self, observations: Vectors, masteries: Floats, step: int) -> Codes:
        in_order = masteries[:, self._order]
        self._passed |= in_order >= MASTERED_AT
        finished = self._passed.all(axis=1)
        place = np.where(finished, in_order.argmin(axis=1), self._passed.argmin(axis=1))
        topics: Codes = self._order[place]
        return topics


class LeitnerTutor(RuleTutor):
    """Teach the topic that is due first.

    A right answer moves a topic up one box, where it rests longer. A wrong one sends it back to
    the first box.
    """

    def begin(self, scenario: Scenario, seeds: Seeds) -> None:
        super().begin(scenario, seeds)
        self._order = course_order(scenario)
        self._due = np.tile(np.arange(len(self._order), dtype=np.float64), (len(seeds), 1))
        self._boxes = np.zeros(self._due.shape, np.int64)
        self._before: Vectors | None = None
        self._asked = np.zeros(len(seeds), np.int64)  # a place in the order

    def overruled(self, taught: Codes) -> None:
        self._asked = np.flatnonzero(self._order == taught[0] // METHODS)

    def pick(self, observations: Vectors, masteries: Floats, step: int) -> Codes:
        if self._before is not None and len(self._asked):
            asked = (self.rows, self._asked)
            higher = np.minimum(self._boxes[asked] + 1, len(BOX_RESTS) - 1)
            right = self._was_right(self._before, observations, self._order[asked[1]])
            self._boxes[asked] = higher * right
            self._due[asked] = step + BOX_RESTS[self._boxes[asked]] * len(self._order)
        self._before, self._asked = observations, self._due.argmin(axis=1)
        topics: Codes = self._order[self._asked]
        return topics

    def _was_right(self, before: Vectors, after: Vectors, topic: Codes) -> NDArray[np.bool_]:
        if self.scenario.task.hidden:
            return self.field(after, "last_answer")[self.rows, topic] > 0
        # The other tasks' vectors hold no answer, but a right one lifts engagement.
        change = formulas.engagement_change.py_func  # type: ignore[attr-defined]
        drop = change(0.0, self.field(before, "fatigue"), self.scenario.students.boredom)
        if_wrong = np.maximum(self.field(before, "engagement") + drop, 0.0)
        lifted: NDArray[np.bool_] = self.field(after, "engagement") > if_wrong + _ROUNDING
        return lifted[:, 0]
