"""The arrays that hold a batch of students and the population that they are drawn from.

The student is the last axis of each array, so that one instruction handles several. What is kept by
topic lies in blocks, one for each group of students, so that a step reads memory straight through.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tutorium.student.columns import CACHE_LINE, Column, column
from tutorium.student.compiled import internal
from tutorium.student.lanes import LANES, Who
from tutorium.student.randomness import Streams

Floats = NDArray[np.float64]
Records = NDArray[Any]

# LEARNED is the mastery at the last visit, and FADING the share of mastery that a step takes.
# PEAK is the most that was ever LEARNED. A batch keeps it up only if its score depends on it.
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
    blocks: Floats  # [memory field, group, topic, student in the group]
    last_visit: NDArray[np.int16]  # [group, topic, student in the group], by the student's CLOCK
    vitals: Floats  # [field, student]
    streams: Streams

    @property
    def memory(self) -> Floats:
        """The blocks as [field, topic, student], to be read."""
        return by_student(self.blocks)


class Student(NamedTuple):
    """The part of `Students` that belongs to `who`: columns by topic, and the vitals by field."""

    mastery: Column
    learned: Column
    fading: Column
    peak: Column
    lasting: Column
    last_visit: Column
    vitals: Column
    streams: Streams
    who: Who


@internal
def student_at(students: Students, who: Who) -> Student:
    return Student(
        column(students.blocks[MASTERY], who),
        column(students.blocks[LEARNED], who),
        column(students.blocks[FADING], who),
        column(students.blocks[PEAK], who),
        column(students.blocks[LASTING], who),
        column(students.last_visit, who),
        column(students.vitals, who),
        students.streams,
        who,
    )


def padded(size: int) -> int:
    """An odd number of groups: rows a power of two apart fight over the same caches and banks."""
    return size if size < LANES else (-(-size // LANES) | 1) * LANES


def block_shape(rows: int, size: int) -> tuple[int, int, int]:
    return -(-size // LANES), rows, min(size, LANES)


def by_student(blocks: Floats) -> Floats:
    """[..., group, row, student in the group] as [..., row, student]."""
    return blocks.swapaxes(-3, -2).reshape(*blocks.shape[:-3], blocks.shape[-2], -1)


def aligned_zeros(*shape: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    return aligned(np.zeros, shape, dtype)


def aligned(make: Callable[..., Records], shape: tuple[int, ...], dtype: DTypeLike) -> Records:
    """An array that starts on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    spare = make(size + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, spare, -spare.ctypes.data % CACHE_LINE)


def empty_students(topics: int, size: int) -> Students:
    return Students(
        blocks=aligned_zeros(MEMORY_FIELDS, *block_shape(topics, size)),
        last_visit=aligned_zeros(*block_shape(topics, size), dtype=np.int16),
        vitals=aligned_zeros(VITAL_FIELDS, size),
        streams=np.zeros(size, np.uint64),
    )
