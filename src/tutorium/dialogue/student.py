"""What the simulated student knows of each step, by the simulator's formulas."""

import math
from random import Random

from tutorium.student import Population, formulas
from tutorium.student.dynamics import SETBACK_SHARE
from tutorium.student.formulas import HIGHEST_MASTERY, LOWEST_MASTERY, PRACTICE

DELAY = 10.0  # of the simulator's steps, from the dialogue to the test
SECURE = 0.85  # the least mastery of a step that the student got right unaided
STRAIN = 0.10  # the engagement that a turn costs


class Student:
    """One of a population, who is weak at the step `weak` of `steps`, or at none."""

    def __init__(
        self, population: Population, steps: int, weak: int | None, random: Random
    ) -> None:
        self._population = population
        aptitude = population.initial_ability + random.gauss(0, population.ability_spread)
        self._learning_rate = population.learning_rate * _around_1(
            population.learning_spread, random
        )
        self._forgetting_rate = population.forgetting_rate * _around_1(
            population.memory_spread, random
        )
        drawn = [
            formulas.sigmoid(random.gauss(aptitude, population.topic_spread)) for _ in range(steps)
        ]
        self.masteries = [
            _bounded(mastery if step == weak else max(mastery, SECURE))
            for step, mastery in enumerate(drawn)
        ]
        self._lasting = [(1 - population.untaught_forgetting) * m for m in self.masteries]
        self._difficulty = population.difficulties[formulas.EASY]
        self.engagement, self.fatigue = population.initial_engagement, 0.0

    def chance_now(self, step: int, support: float) -> float:
        """Of getting the step right, with help that is worth `support` in ability."""
        return self._chance(formulas.ability(self.masteries[step]) + support)

    def chance_later(self) -> float:
        """Of getting every step right alone, after the delay."""
        kept = (
            formulas.remembered(DELAY, mastery, self._forgetting_rate, lasting)
            for mastery, lasting in zip(self.masteries, self._lasting, strict=True)
        )
        return math.prod(self._chance(formulas.ability(mastery)) for mastery in kept)

    def learn(self, step: int, quality: float) -> None:
        """As from one step of practice, of which `quality` is the share."""
        population, mastery = self._population, self.masteries[step]
        # The step is this student's own work, so it is never too easy.
        theta = min(formulas.ability(mastery), self._difficulty)
        match = formulas.difficulty_match(
            theta, self._difficulty, self._difficulty, population.zone_width, population.confusion
        )
        uptake = self._learning_rate * formulas.attention(self.engagement, self.fatigue) * quality
        strategy = formulas.INTRODUCE if mastery < formulas.NEW_BELOW else formulas.REINFORCE
        gain = formulas.learning_gain(mastery, mastery, 0.0, PRACTICE, strategy, match, uptake)
        self.masteries[step] = _bounded(mastery + gain)

    def set_back(self, step: int) -> None:
        self.masteries[step] = _bounded(self.masteries[step] * (1 - SETBACK_SHARE))

    def tire(self) -> None:
        population = self._population
        change = formulas.engagement_change(0.0, self.fatigue, population.boredom)
        self.engagement = max(self.engagement + change - STRAIN, 0.0)
        effort = population.tiring * formulas.ACTIVITY_FATIGUE[PRACTICE]
        self.fatigue = formulas.next_fatigue(self.fatigue, effort)

    def _chance(self, theta: float) -> float:
        discrimination = self._population.discrimination
        return float(formulas.probability_correct(theta, self._difficulty, discrimination))


def _around_1(spread: float, random: Random) -> float:
    return random.lognormvariate(0, spread)


def _bounded(mastery: float) -> float:
    return min(max(float(mastery), LOWEST_MASTERY), HIGHEST_MASTERY)
