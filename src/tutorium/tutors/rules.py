"""What the rule-based tutors share. They differ only in which topic they teach next."""

from abc import abstractmethod

import numpy as np

from tutorium.student import formulas
from tutorium.student.state import Floats
from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import Codes, encode
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.base import BatchTutor, Seeds

# Each threshold is the best of a search over the first four tasks, on seeds that no table uses.
VIDEO_BELOW = 0.14
SPACE_ABOVE = 0.25
QUIZ_ABOVE = 0.65
REVISE_ABOVE, REVISE_AFTER = 0.35, 30
AIM_BELOW_ABILITY = 0.1

FIRST_SURPRISE, LEAST_SURPRISE = 1.5, 0.25
LESSON_LIFT = 0.6
_WIDEST_RATING = 8.0


class RuleTutor(BatchTutor):
    """Fits the activity, level and strategy to the mastery of the topic that `pick` gives.

    A hidden mastery is read from an Elo rating, which also rises a little with every lesson.
    """

    def begin(self, scenario: Scenario, seeds: Seeds) -> None:
        super().begin(scenario, seeds)
        topics = scenario.parameters.topics
        self.scored = np.array(scenario.scored_topics)
        self.rows = np.arange(len(seeds))
        self._levels = topics["difficulties"]
        self._lift = LESSON_LIFT * scenario.students.learning_rate * topics["learning_rate"]
        self._ratings = np.tile(topics["initial_ability"], (len(seeds), 1))
        self._guesses = _sigmoid(self._ratings)
        self._attempts = np.zeros_like(self._ratings)
        # The less a population says about a topic, the more the first answers do.
        self._first_surprise = max(FIRST_SURPRISE, scenario.students.topic_spread)

    @abstractmethod
    def pick(self, observations: Vectors, masteries: Floats, step: int) -> Codes:
        """A topic's number for each row."""

    def choose(self, observations: Vectors, step: int) -> Codes:
        since_visit = self.field(observations, "time_since_last_visit")
        if self.scenario.task.hidden:
            masteries = self._rate(observations, since_visit.argmin(axis=1))
        else:
            masteries = self.field(observations, "masteries").astype(np.float64)
        topic = self.pick(observations, masteries, step)
        return self._method(topic, masteries[self.rows, topic], since_visit[self.rows, topic])

    def _method(self, topic: Codes, mastery: Floats, since_visit: Vectors) -> Codes:
        aim = np.log(mastery / (1 - mastery)) - AIM_BELOW_ABILITY
        level = np.abs(self._levels[topic] - aim[:, None]).argmin(axis=1)
        faded = (mastery > REVISE_ABOVE) & (since_visit >= REVISE_AFTER)
        activity = np.select(
            [mastery < VIDEO_BELOW, mastery > QUIZ_ABOVE, faded],
            [formulas.VIDEO, formulas.QUIZ, formulas.REVISION],
            formulas.PRACTICE,
        )
        due = (mastery > SPACE_ABOVE) & (since_visit >= formulas.DUE_AFTER)
        strategy = np.select(
            [due, mastery < formulas.NEW_BELOW],
            [formulas.SPACED, formulas.INTRODUCE],
            formulas.REINFORCE,
        )
        return encode(topic, activity, level, strategy)

    def _rate(self, observations: Vectors, latest: Codes) -> Floats:
        """Take in the answer on each row's `latest` topic, if it is a new one."""
        attempts = self.field(observations, "attempts")[self.rows, latest]
        new = attempts > self._attempts[self.rows, latest]
        at, topic = (self.rows[new], latest[new]), latest[new]
        level = self.field(observations, "last_difficulty")[at].astype(np.int64)
        right = self.field(observations, "last_answer")[at] > 0
        surprise = right - _sigmoid(self._ratings[at] - self._levels[topic, level])
        weight = np.maximum(self._first_surprise / attempts[new], LEAST_SURPRISE)
        rating = self._ratings[at] + weight * surprise + self._lift[topic]
        self._ratings[at] = rating.clip(-_WIDEST_RATING, _WIDEST_RATING)
        self._guesses[at], self._attempts[at] = _sigmoid(self._ratings[at]), attempts[new]
        return self._guesses


def _sigmoid(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-log_odds))
    return chances
