"""Varying what a fit had to assume, to see whether a conclusion depends on it."""

from collections.abc import Callable, Iterator
from functools import partial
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
# Beside the standard student's memory, one that is this many times as long.
_LONG_MEMORY = 10
_STANDARD = Population()


class Variation(NamedTuple):
    parameter: str
    change: str
    population: Population


def variations(population: Population) -> Iterator[Variation]:
    """Each assumed parameter lower and higher, one at a time, and as far as its standard value."""
    for name in dict.fromkeys(population.assumed):
        for words, update in _changes(population, name).items():
            yield Variation(name, words, population.model_copy(update=update))


def why_not_varied(population: Population, name: str) -> str | None:
    return None if _changes(population, name) else "it is not a parameter of the student"


def _changes(population: Population, name: str) -> dict[str, dict[str, Any]]:
    value, standard = getattr(population, name), getattr(_STANDARD, name)
    if name == "initial_ability":
        shifts = (min(-0.5, standard - value), max(0.5, standard - value))
        return {
            f"{'−+'[shift > 0]} {abs(shift):.3g}": _everywhere(
                population, name, partial(_shifted, shift=shift)
            )
            for shift in shifts
        }
    if name == "difficulties":
        changes: dict[str, Callable[[Any], Any]] = {
            "half as far apart": partial(_spread_out, factor=0.5),
            "twice as far apart": partial(_spread_out, factor=2.0),
        }
        if value != standard:
            changes["as the standard student's"] = lambda _: standard
        return {words: _everywhere(population, name, each) for words, each in changes.items()}
    if name not in _RANGES:
        return {}
    if value is None:  # no forgetting was found, which does not show that there is none
        return {f"= {new:g}": {name: new} for new in (standard, _LONG_MEMORY * standard)}
    low, high = _RANGES[name](value)
    # These act only on students who forget.
    needs_memory = name in ("memory_spread", "untaught_forgetting") and population.memory is None
    beside = {"memory": _STANDARD.memory} if needs_memory else {}
    return {
        f"= {new:.3g}" + f" with memory {_STANDARD.memory:g}" * needs_memory: {name: new} | beside
        for new in (min(low, standard), max(high, standard))
        if new != value
    }


def _shifted(theta: float, shift: float) -> float:
    return min(max(theta + shift, -_LARGEST_LOGIT), _LARGEST_LOGIT)


def _spread_out(levels: tuple[float, float, float], factor: float) -> tuple[float, ...]:
    moved = levels[1] + factor * (np.array(levels) - levels[1])
    return tuple(moved.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT).tolist())


def _everywhere(population: Population, name: str, change: Callable[[Any], Any]) -> dict[str, Any]:
    """Topics may have values of their own, so the change applies to those as well."""
    topics = {
        topic: own if value is None else own.model_copy(update={name: change(value)})
        for topic, own in population.topics.items()
        for value in [getattr(own, name)]
    }
    return {name: change(getattr(population, name)), "topics": topics}
