"""How many steps suit a fitted population. Real students learn far less a step than the presets."""

import numpy as np

from tutorium.fitting.stages import ACTIVITY, STRATEGY
from tutorium.student import PRESETS, Population, TopicParameters, formulas
from tutorium.tutoring.tasks import TASKS

SMALLEST_SCALE, LARGEST_SCALE = 0.5, 10.0
# In units of memory. After a longer course, less of it is left at the delayed test.
LONGEST_COURSE = 1.6
MOST_PRACTICES = 100
TOPICS_SAMPLED = 100


def budget_scale(population: Population) -> float:
    """Enough steps to learn as much as the standard student does, if memory lasts so long."""
    scale = _practices_to_halve(population) / _practices_to_halve(PRESETS["standard"])
    if population.memory is not None:
        steps = TASKS["hidden_student"].steps_a_topic * len(population.topics)
        scale = min(scale, LONGEST_COURSE * population.memory / steps)
    return min(max(scale, SMALLEST_SCALE), LARGEST_SCALE)


def _practices_to_halve(population: Population) -> float:
    """How long the average student takes to learn half of what is left of the median topic."""
    counts = []
    topics = list(population.topics.values()) or [TopicParameters()]
    for own in topics[:: len(topics) // TOPICS_SAMPLED + 1]:
        start = population.initial_ability if own.initial_ability is None else own.initial_ability
        levels = own.difficulties or population.difficulties
        mastery = min(formulas.sigmoid(start), 0.99)
        goal, count, gain = (1 + mastery) / 2, 0, 1.0
        while mastery < goal and count < MOST_PRACTICES:
            rate = population.learning_rate * own.learning_rate
            gain = max(_expected_gain(population, mastery, rate, b, levels[0]) for b in levels)
            mastery, count = mastery + max(gain, 0.0), count + 1
        counts.append(count - (mastery - goal) / gain if mastery >= goal else MOST_PRACTICES)
    return float(np.median(counts))


def _expected_gain(
    population: Population, mastery: float, rate: float, difficulty: float, easiest: float
) -> float:
    theta = formulas.ability(mastery)
    chance = formulas.probability_correct(theta, difficulty, population.discrimination)
    match = formulas.difficulty_match(
        theta, difficulty, easiest, population.zone_width, population.confusion
    )
    uptake = rate * (chance + (1 - chance) * population.miss_learning)
    return formulas.learning_gain(mastery, mastery, 0.0, ACTIVITY, STRATEGY, match, uptake)
