"""Tutors that ignore the student."""

import numpy as np

from tutorium.student.formulas import MEDIUM, PRACTICE, REINFORCE
from tutorium.student.randomness import bits_at
from tutorium.tutoring.actions import Codes, encode
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.base import BatchTutor


class RandomTutor(BatchTutor):
    """Every action is equally likely."""

    needs_history = False

    def choose(self, observations: Vectors, step: int) -> Codes:
        return (bits_at(self.seeds, step) % np.uint64(self.scenario.action_count)).astype(np.int64)


class RoundRobinTutor(BatchTutor):
    """Medium practice on each scored topic in turn."""

    needs_history = False

    def choose(self, observations: Vectors, step: int) -> Codes:
        topics = self.scenario.scored_topics
        code = encode(topics[step % len(topics)], PRACTICE, MEDIUM, REINFORCE)
        return np.full(len(observations), code)
