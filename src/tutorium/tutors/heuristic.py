"""The rule that a sensible teacher would follow."""

import numpy as np

from tutorium.student import formulas
from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import Codes, encode
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.base import BatchTutor, Seeds

VIDEO_BELOW = 0.10
QUIZ_ABOVE = 0.65
REVISE_AFTER = 20


class HeuristicTutor(BatchTutor):
    """Teach the weakest scored topic, at the level nearest the student's ability.

    A topic waits for a prerequisite that is much weaker than it needs to be. Where mastery is
    hidden, it is guessed from the last answer and the number of visits.
    """

    def begin(self, scenario: Scenario, seeds: Seeds) -> None:
        super().begin(scenario, seeds)
        self._scored = np.array(scenario.scored_topics)
        self._levels = scenario.parameters.topics["difficulties"]

    def choose(self, observations: Vectors, step: int) -> Codes:
        hidden = self.scenario.task.hidden
        masteries = self._guess(observations) if hidden else self.field(observations, "masteries")
        topic = self._scored[masteries[:, self._scored].argmin(axis=1)]
        rows = np.arange(len(observations))
        mastery = masteries[rows, topic].astype(np.float64)
        since_visit = self.field(observations, "time_since_last_visit")[rows, topic]

        ability = np.log(mastery / (1 - mastery))
        level = np.abs(self._levels[topic] - ability[:, None]).argmin(axis=1)
        new = mastery < formulas.NEW_BELOW
        activity = np.select(
            [mastery < VIDEO_BELOW, mastery > QUIZ_ABOVE, ~new & (since_visit >= REVISE_AFTER)],
            [formulas.VIDEO, formulas.QUIZ, formulas.REVISION],
            formulas.PRACTICE,
        )
        strategy = np.select(
            [since_visit >= formulas.DUE_AFTER, new],
            [formulas.SPACED, formulas.INTRODUCE],
            formulas.REINFORCE,
        )
        return encode(topic, activity, level, strategy)

    def _guess(self, observations: Vectors) -> Vectors:
        attempts = self.field(observations, "attempts")
        right = self.field(observations, "correct_answers")
        guess: Vectors = np.minimum(0.15 + 0.1 * attempts + 0.3 * right, 0.9)
        return guess
