"""What is fitted, what is believed about it beforehand, and where the sweep reads it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tutorium.fitting import beliefs
from tutorium.student.state import Floats

# The unit of ability. No log can tell it from the spreads, so it is the standard student's.
DISCRIMINATION = 1.7


class Prior(NamedTuple):
    """Normal in the logarithm of a positive value, or in a signed value itself."""

    centre: float
    spread: float
    low: float
    high: float

    @property
    def signed(self) -> bool:
        return self.low < 0

    def free(self, value: float) -> float:
        return value if self.signed else math.log(value)


PRIORS = {
    "initial_ability": Prior(0.0, 2.0, -5.0, 5.0),
    "ability_spread": Prior(0.4, 1.0, 0.01, 3.0),
    "topic_spread": Prior(0.4, 1.0, 0.01, 3.0),
    # About 0.1 log-odds a practice, as is usual among real students.
    "learning_rate": Prior(0.13, 1.0, 0.002, 10.0),
    "learning_spread": Prior(0.25, 0.8, 0.01, 1.5),
    "learning_noise": Prior(0.08, 1.0, 0.002, 2.0),
    "miss_learning": Prior(0.85, 0.7, 0.02, 10.0),
    "zone_width": Prior(1.5, 0.7, 0.3, 50.0),
    "confusion": Prior(0.03, 1.5, 0.001, 1.0),
    "form_spread": Prior(0.15, 1.0, 0.005, 3.0),
    "form_span": Prior(8.0, 1.0, 1.0, 1000.0),  # in answers: -1 / log(persistence)
    # The forgetting rate times the log's long gap, so that it has one scale in every log.
    "forgetting": Prior(0.3, 2.0, 1e-4, 100.0),
    "untaught_forgetting": Prior(0.1, 2.0, 0.001, 1.0),
}
NAMES = tuple(PRIORS)
# Each topic departs from these three, by a normal amount in their free scale.
TOPIC_NAMES = ("initial_ability", "learning_rate", "topic_spread")
TOPIC_SPREADS = np.array([[0.7], [0.6], [0.3]])
MOST_TOPIC_DEPARTURE = np.array([[5.0], [3.0], [1.5]])


@dataclass(frozen=True)
class Values:
    """Parameters in their own units. `shared` has `NAMES`, with `forgetting` as a rate a step."""

    shared: Mapping[str, float]
    initial_abilities: Floats
    learning_rates: Floats  # these two multiply the shared values
    spreads: Floats
    discrimination: float = DISCRIMINATION


# The shared parameters that have a slot of their own, and the power to which it holds them.
_SLOTS = {
    "ability_spread": (beliefs.APTITUDE_VARIANCE, 2),
    "learning_spread": (beliefs.SPEED_VARIANCE, 2),
    "miss_learning": (beliefs.MISS_LEARNING, 1),
    "zone_width": (beliefs.ZONE_WIDTH, 1),
    "confusion": (beliefs.CONFUSION, 1),
    "form_spread": (beliefs.FORM_SPREAD, 1),
    "forgetting": (beliefs.FORGETTING_RATE, 1),
    "untaught_forgetting": (beliefs.UNTAUGHT_FORGETTING, 1),
}


def starting_beliefs(values: Values) -> Floats:
    """The sweep's array up to the encounters, for a student who has not yet answered."""
    shared = values.shared
    array = np.zeros(beliefs.FIRST_TOPIC + beliefs.TOPIC_SLOTS * len(values.spreads))
    array[beliefs.DISCRIMINATION] = values.discrimination
    for name, (slot, power) in _SLOTS.items():
        array[slot] = shared[name] ** power
    array[beliefs.FORM_VARIANCE] = shared["form_spread"] ** 2
    array[beliefs.FORM_PERSISTENCE] = math.exp(-1 / shared["form_span"])
    array[_topics(beliefs.BASE)] = values.initial_abilities
    array[_topics(beliefs.ON_APTITUDE)] = 1.0
    array[_topics(beliefs.VARIANCE)] = (shared["topic_spread"] * values.spreads) ** 2
    array[_topics(beliefs.NOISE)] = shared["learning_noise"] * values.spreads
    array[_topics(beliefs.RATE)] = shared["learning_rate"] * values.learning_rates
    return array


def free_gradient(values: Values, gradient: Floats) -> tuple[Floats, Floats]:
    """From the gradient in `starting_beliefs` to that in `NAMES` and in the topics' departures."""
    by_log = starting_beliefs(values) * gradient
    shared = {name: power * by_log[slot] for name, (slot, power) in _SLOTS.items()}
    shared["form_spread"] += 2 * by_log[beliefs.FORM_VARIANCE]
    shared["form_span"] = by_log[beliefs.FORM_PERSISTENCE] / values.shared["form_span"]
    ability, rate = gradient[_topics(beliefs.BASE)], by_log[_topics(beliefs.RATE)]
    spread, noise = 2 * by_log[_topics(beliefs.VARIANCE)], by_log[_topics(beliefs.NOISE)]
    shared["initial_ability"], shared["learning_rate"] = ability.sum(), rate.sum()
    shared["topic_spread"], shared["learning_noise"] = spread.sum(), noise.sum()
    return np.array([shared[name] for name in NAMES]), np.array([ability, rate, spread + noise])


def _topics(slot: int) -> slice:
    return slice(slot, None, beliefs.TOPIC_SLOTS)
