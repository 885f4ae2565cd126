"""Varying what a fit had to assume, to see whether a conclusion depends on it."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from tutorium.student import Population

_LARGEST_LOGIT = 10.0


def _scaled(most: float, least: float = 0.0) -> Callable[[float], tuple[float, float]]:
    return lambda value: (max(value / 2, least), min(value * 2, most))


def _widened(step: float, most: float = 5.0) -> Callable[[float], tuple[float, float]]:
    """Doubling would leave an assumed 0 where it is."""
    return lambda value: (value / 2, min(max(value * 2, value + step), most))


def _towards_each_end(share: float) -> tuple[float, float]:
    return share / 2, (1 + share) / 2


# A parameter's lower and higher value.
_RANGES = {
    "discrimination": _scaled(10),
    "learning_rate": _scaled(100),
    "miss_learning": _widened(0.5, 10),
    "zone_width": _scaled(100),
    "boredom": _widened(0.5, 100),
    "tiring": _widened(0.5, 100),
    "memory": _scaled(1e12, 1),
    "confusion": _widened(0.25, 1),
    "ability_spread": _widened(0.5),
    "topic_spread": _widened(0.5),
    "form_spread": _widened(0.5),
    "learning_spread": _widened(0.3),
    "memory_spread": _widened(0.3),
    "learning_noise": _widened(0.1),
    "untaught_forgetting": _towards_each_end,
    "form_persistence": _towards_each_end,
    "initial_engagement": _towards_each_end,
}
# Topics may have values of their own for these, so each change is applied to those as well.
_SHARED_WITH_TOPICS: dict[str, dict[str, Callable[[Any], Any]]] = {
    "initial_ability": {
        "− 0.5": lambda theta: max(theta - 0.5, -_LARGEST_LOGIT),
        "+ 0.5": lambda theta: min(theta + 0.5, _LARGEST_LOGIT),
    },
    "difficulties": {
        "half as far apart": lambda levels: _spread_out(levels, 0.5),
        "twice as far apart": lambda levels: _spread_out(levels, 2.0),
    },
}
_OF_FORGETTING = ("memory", "memory_spread", "untaught_forgetting")


class Variation(NamedTuple):
    parameter: str
    change: str
    population: Population


def variations(population: Population) -> Iterator[Variation]:
    """Each assumed parameter lower and higher, one at a time."""
    for name in dict.fromkeys(population.assumed):
        if why_not_varied(population, name):
            continue
        value = getattr(population, name)
        if name in _RANGES:
            changes = {f"= {new:.3g}": {name: new} for new in _RANGES[name](value) if new != value}
        else:
            changes = {
                words: _everywhere(population, name, change)
                for words, change in _SHARED_WITH_TOPICS[name].items()
            }
        for words, update in changes.items():
            yield Variation(name, words, population.model_copy(update=update))


def why_not_varied(population: Population, name: str) -> str | None:
    if name in _OF_FORGETTING and population.memory is None:
        return "these students do not forget"
    if name not in _RANGES and name not in _SHARED_WITH_TOPICS:
        return "it is not a parameter of the student"
    return None


def _spread_out(levels: tuple[float, float, float], factor: float) -> tuple[float, ...]:
    moved = levels[1] + factor * (np.array(levels) - levels[1])
    return tuple(moved.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT).tolist())


def _everywhere(population: Population, name: str, change: Callable[[Any], Any]) -> dict[str, Any]:
    topics = {
        topic: own if value is None else own.model_copy(update={name: change(value)})
        for topic, own in population.topics.items()
        for value in [getattr(own, name)]
    }
    return {name: change(getattr(population, name)), "topics": topics}
