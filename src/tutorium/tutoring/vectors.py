"""The observation as a vector of float32, for policies that act on a batch."""

import numpy as np
from numpy.typing import NDArray

from tutorium.student import Curriculum
from tutorium.student.columns import Column, column, prefetch, write_through
from tutorium.student.compiled import internal
from tutorium.student.lanes import converted
from tutorium.student.state import CLOCK, ENGAGEMENT, FATIGUE, Student, aligned, padded
from tutorium.tutoring.state import HISTORY, SUBJECT_MEANS, Rules, State

Vectors = NDArray[np.float32]

# The vectors of a larger batch outgrow a core's own cache, so they are written past it.
LARGEST_CACHED = 2048
# For a smaller one, aligning the rows takes longer than it saves.
SMALLEST_ALIGNED = 512


def vector_layout(curriculum: Curriculum, hidden: bool) -> dict[str, slice]:
    """Where each field of the observation lies in the vector. `write_vector` keeps this order."""
    topics = len(curriculum.topics)
    if hidden:
        sizes = dict.fromkeys((*HISTORY, "time_since_last_visit"), topics)
    else:
        sizes = {
            "masteries": topics,
            "subject_masteries": len(curriculum.subjects),
            "time_since_last_visit": topics,
            "engagement": 1,
            "fatigue": 1,
        }
    layout, start = {}, 0
    for name, size in (sizes | {"budget_used": 1}).items():
        layout[name] = slice(start, start + size)
        start += size
    return layout


def empty_vectors(fields: int, size: int) -> Vectors:
    """For `write_vector`: a group's entries of a row fill one cache line."""
    if size < SMALLEST_ALIGNED:
        return np.empty((fields, size), np.float32)
    return aligned(np.empty, (fields, padded(size)), np.float32)


@internal
def _put(out: tuple[Column, bool], field: int, value: float) -> int:
    vector, cached = out
    if cached:
        prefetch(vector, field)
        vector[field] = value
    else:
        write_through(vector, field, value)
    return field + 1


@internal
def write_vector(
    rules: Rules, state: State, student: Student, measured: Column, vectors: Vectors
) -> None:
    out = column(vectors, student.who), vectors.shape[1] <= LARGEST_CACHED
    settings, vitals, topics, field = rules.settings[0], student.vitals, len(student.mastery), 0
    if settings.hidden:
        for part in range(len(state.history)):
            history = column(state.history[part], student.who)
            for topic in range(topics):
                prefetch(history, topic)
                prefetch(student.fading, topic)
                field = _put(out, field, history[topic])
    else:
        for topic in range(topics):
            prefetch(student.fading, topic)
            field = _put(out, field, student.mastery[topic])
        for row in range(SUBJECT_MEANS, len(measured)):
            field = _put(out, field, measured[row])
    now = converted(vitals[CLOCK], np.float32)
    for topic in range(topics):
        prefetch(student.last_visit, topic)
        field = _put(out, field, now - converted(student.last_visit[topic], np.float32))
    if not settings.hidden:
        field = _put(out, field, vitals[ENGAGEMENT])
        field = _put(out, field, vitals[FATIGUE])
    _put(out, field, vitals[CLOCK] / settings.max_steps)
