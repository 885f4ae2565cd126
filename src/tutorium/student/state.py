"""The arrays that hold a batch of students and the population that they are drawn from.

The student is the last axis of each array, so that a loop handles several in one instruction.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutorium.student.randomness import Streams

Floats = NDArray[np.float64]
Records = NDArray[Any]

# LEARNED is the mastery at the last visit, and FADING the share of mastery that a step takes.
# LASTING is the prior knowledge that cannot be forgotten, where `untaught_forgetting` is below 1.
MEMORY_FIELDS = 5
MASTERY, LEARNED, FADING, PEAK, LASTING = range(MEMORY_FIELDS)

# GAIN, CORRECT and LOST describe the last step. LOST sums the other topics' relative losses.
# FORM is a passing lift or dip in ability.
VITAL_FIELDS = 9
LEARNING_RATE, FORGETTING_RATE, ENGAGEMENT, FATIGUE, CLOCK, GAIN, CORRECT, LOST, FORM = range(
    VITAL_FIELDS
)

TOPIC = np.dtype(
    [
        ("initial_ability", np.float64),
        ("learning_rate", np.float64),
        ("spread", np.float64),
        ("difficulties", np.float64, (3,)),
        ("prerequisites_start", np.uint32),
        ("prerequisites_stop", np.uint32),
    ]
)
TRAITS = np.dtype(
    [
        (name, np.float64)
        for name in (
            "discrimination",
            "ability_spread",
            "topic_spread",
            "learning_rate",
            "learning_spread",
            "learning_noise",
            "miss_learning",
            "zone_width",
            "confusion",
            "forgetting_rate",
            "memory_spread",
            "untaught_forgetting",
            "form_spread",
            "form_persistence",
            "initial_engagement",
            "boredom",
            "tiring",
        )
    ]
)


class Parameters(NamedTuple):
    """A population and a curriculum, as the compiled functions read them."""

    traits: Records  # one TRAITS
    topics: Records  # a TOPIC each
    prerequisites: NDArray[np.int32]  # topic numbers; each TOPIC names its stretch


class Students(NamedTuple):
    memory: Floats  # [field, topic, student]
    last_visit: NDArray[np.int16]  # [topic, student], by the student's CLOCK
    vitals: Floats  # [field, student]
    streams: Streams


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    count = math.prod(shape)
    spare = np.zeros(count + 8)
    first = -spare.ctypes.data % 64 // 8
    return spare[first : first + count].reshape(shape)


def empty_students(topics: int, size: int) -> Students:
    return Students(
        memory=aligned_zeros(MEMORY_FIELDS, topics, size),
        last_visit=np.zeros((topics, size), np.int16),
        vitals=aligned_zeros(VITAL_FIELDS, size),
        streams=np.zeros(size, np.uint64),
    )
