"""The planner as a tutor."""

from statistics import NormalDist

import numpy as np

from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import Codes, encode
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.base import BatchTutor, Seeds
from tutorium.tutors.belief import Belief
from tutorium.tutors.planning.methods import new_notes
from tutorium.tutors.planning.mind import new_mind
from tutorium.tutors.planning.search import Plans, first_lessons, improve, new_variants

LONGEST_HORIZON = 96
# The search of one episode, as rounds × imagined steps × topics. On a larger course it gives up
# rounds first, then the horizon, and at last it searches only now and then.
EFFORT, HIDDEN_EFFORT = 600_000, 2_000_000
MOST_ROUNDS = 12
SHORTEST_HORIZON = 8
OPENING_ROUNDS = 1500


def _guesses(count: int) -> tuple[float, ...]:
    """Equally likely points of a standard normal, scaled to keep its variance."""
    points = np.array([NormalDist().inv_cdf((place + 0.5) / count) for place in range(count)])
    return tuple(points / (points.std() or 1.0))


class PlannerTutor(BatchTutor):
    """Keeps a plan of the lessons to come, and improves it after every answer.

    It plays variants of the plan out on imagined students, whom it builds from the observations
    and the population's parameters, and teaches the first lesson of the one that scores best.
    """

    hidden_effort = HIDDEN_EFFORT

    def begin(self, scenario: Scenario, seeds: Seeds) -> None:
        super().begin(scenario, seeds)
        hidden = scenario.task.hidden
        a_step = (self.hidden_effort if hidden else EFFORT) / scenario.max_steps
        a_step /= max(len(scenario.curriculum.topics), 25)  # fewer topics are hardly cheaper
        horizon = min(max(int(a_step), SHORTEST_HORIZON), LONGEST_HORIZON)
        self._horizon = min(horizon, scenario.max_steps)
        self._rounds_a_step = min(a_step / self._horizon, MOST_ROUNDS)

        self._belief, self._mind = Belief(scenario, len(seeds)), new_mind(scenario)
        self._rough = new_notes(_guesses(2 if hidden else 1))
        self._fine = new_notes(_guesses(9 if hidden else 1))
        self._variants = new_variants(self._horizon)
        self._taught: Codes | None = None

    def choose(self, observations: Vectors, step: int) -> Codes:
        picture = self._belief.update(observations, step, self._taught)
        horizon = min(self._horizon, max(self.scenario.max_steps - step, 1))
        if self._taught is None:
            self._plans = self._opening(horizon)
        else:
            self._plans = self._plans.moved_on(horizon)
        rounds = int((step + 1) * self._rounds_a_step) - int(step * self._rounds_a_step)
        improve(self._mind, self._rough, self._variants, self._plans, picture, step, rounds)
        lessons = np.empty((4, len(observations)), np.int64)
        first_lessons(self._mind, self._fine, self._plans, picture, step, lessons)
        self._taught = encode(*lessons)
        return self._taught

    def _opening(self, horizon: int) -> Plans:
        """Every episode starts from a plan for the population's typical student."""
        typical = Plans.blank(np.zeros(1, np.uint64), horizon)
        if horizon == self.scenario.max_steps:
            prior = Belief(self.scenario, 1).prior()
            improve(self._mind, self._rough, self._variants, typical, prior, 0, OPENING_ROUNDS)
        plans = Plans.blank(self.seeds.copy(), horizon)
        plans.topics[:], plans.care[:] = typical.topics, typical.care
        return plans
