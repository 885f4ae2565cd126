"""The planner as a tutor."""

import numpy as np

from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import Codes
from tutorium.tutoring.vectors import Vectors
from tutorium.tutors.base import BatchTutor, Seeds
from tutorium.tutors.belief import Belief
from tutorium.tutors.planning.search import Plans, Search

LONGEST_HORIZON = 96
# The search of one episode, as rounds × imagined steps × topics. On a larger course it gives up
# rounds first, then the horizon, and at last it searches only now and then.
EFFORT, HIDDEN_EFFORT = 600_000, 2_000_000
MOST_ROUNDS = 12
SHORTEST_HORIZON = 8
OPENING_ROUNDS_A_STEP = 15


class PlannerTutor(BatchTutor):
    """Keeps a plan of the lessons to come, and improves it after every answer.

    It plays variants of the plan out on imagined students, whom it builds from the observations
    and the population's parameters, and teaches the first lesson of the one that scores best.
    """

    needs_history = False
    _planned_for = b""

    def begin(self, scenario: Scenario, seeds: Seeds) -> None:
        super().begin(scenario, seeds)
        a_step = (HIDDEN_EFFORT if scenario.task.hidden else EFFORT) / scenario.max_steps
        a_step /= max(len(scenario.curriculum.topics), 25)  # fewer topics are hardly cheaper
        horizon = min(max(int(a_step), SHORTEST_HORIZON), LONGEST_HORIZON)
        self._horizon = min(horizon, scenario.max_steps)
        self._rounds_a_step = min(a_step / self._horizon, MOST_ROUNDS)

        self._belief, self._search = Belief(scenario, len(seeds)), Search(scenario)
        self._taught: Codes | None = None

    def overruled(self, taught: Codes) -> None:
        self._taught = taught

    def choose(self, observations: Vectors, step: int) -> Codes:
        picture = self._belief.update(observations, step, self._taught)
        horizon = min(self._horizon, max(self.scenario.max_steps - step, 1))
        if self._taught is None:
            self._plans = self._opening(horizon)
        else:
            self._plans = self._plans.moved_on(horizon)
        rounds = int((step + 1) * self._rounds_a_step) - int(step * self._rounds_a_step)
        self._search.improve(self._plans, picture, step, rounds)
        self._taught = self._search.first_lessons(self._plans, picture, step)
        return self._taught

    def _opening(self, horizon: int) -> Plans:
        """Every episode starts from a plan for the population's typical student."""
        scenario, plans = self.scenario, Plans.blank(self.seeds.copy(), horizon)
        if horizon < scenario.max_steps:
            return plans
        world = b"".join(array.tobytes() for array in (*scenario.parameters, *scenario.rules))
        if world != self._planned_for:  # played through `reset`, it begins again for each student
            self._typical, self._planned_for = Plans.blank(np.zeros(1, np.uint64), horizon), world
            rounds = OPENING_ROUNDS_A_STEP * horizon
            self._search.improve(self._typical, Belief(scenario, 1).prior(), 0, rounds)
        plans.topics[:], plans.care[:] = self._typical.topics, self._typical.care
        return plans
