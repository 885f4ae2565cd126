"""What a lesson is expected to do, by the formulas of `student.formulas`."""

import math
from typing import Any

from tutorium.student import formulas
from tutorium.student.compiled import inlined
from tutorium.student.formulas import HIGHEST_MASTERY, LOWEST_MASTERY, clip
from tutorium.student.state import Floats, Parameters

Record = Any  # one row of `Parameters.traits` or `Parameters.topics`


@inlined
def bounded(mastery: float) -> float:
    return clip(mastery, LOWEST_MASTERY, HIGHEST_MASTERY)


@inlined
def readiness_of(parameters: Parameters, topic: int, masteries: Floats) -> float:
    entry, weakest = parameters.topics[topic], 1.0
    for position in range(entry.prerequisites_start, entry.prerequisites_stop):
        weakest = min(weakest, masteries[parameters.prerequisites[position]])
    return formulas.readiness(weakest)


@inlined
def slope_of(traits: Record) -> float:
    """The discrimination, averaged over the student's passing form, which flattens the curve."""
    sway = traits.discrimination * traits.form_spread
    slope: float = traits.discrimination / math.sqrt(1.0 + math.pi / 8 * sway * sway)
    return slope


@inlined
def match_of(traits: Record, entry: Record, theta: float, level: int) -> float:
    difficulty, easiest = entry.difficulties[level], entry.difficulties[formulas.EASY]
    return formulas.difficulty_match(
        theta, difficulty, easiest, traits.zone_width, traits.confusion
    )


@inlined
def outcome_share(miss_learning: float, right: float) -> float:
    """What an answer teaches. `right` is 0, 1 or the chance of a right answer."""
    return miss_learning + (1.0 - miss_learning) * right
