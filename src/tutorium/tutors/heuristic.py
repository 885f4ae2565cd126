"""The rule that a sensible teacher would follow."""

import numpy as np

from tutorium.student.state import Floats
from tutorium.tutoring.actions import Codes
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.rules import RuleTutor

READY_AT = 0.5
FADING_A_STEP = 0.003


class HeuristicTutor(RuleTutor):
    """Teach the weakest scored topic whose prerequisites are ready.

    A topic counts as weaker the longer it has waited and, where that is seen, the weaker its
    subject is.
    """

    needs_history = False

    def pick(self, observations: Vectors, masteries: Floats, step: int) -> Codes:
        scenario = self.scenario
        strength = masteries - FADING_A_STEP * self.field(observations, "time_since_last_visit")
        if not scenario.task.hidden:
            sizes = np.diff(scenario.rules.subject_starts)
            strength += self.field(observations, "subject_masteries").repeat(sizes, axis=1)
        for topic, earlier in enumerate(scenario.curriculum.earlier_topics):
            if earlier:
                strength[:, topic] += masteries[:, earlier].min(axis=1) < READY_AT
        weakest: Codes = self.scored[strength[:, self.scored].argmin(axis=1)]
        return weakest
