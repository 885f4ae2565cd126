"""The observation as a vector of float32, for policies that act on a batch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutorium.student import Curriculum
from tutorium.student.compiled import compiled
from tutorium.student.dynamics import MASTERY, SINCE_VISIT
from tutorium.tutoring.state import HISTORY, SUBJECT_MEANS, Rules, State

Vectors = NDArray[np.float32]


def vector_layout(curriculum: Curriculum, hidden: bool) -> dict[str, slice]:
    """Where each field of the observation lies in the vector. `write_vectors` keeps this order."""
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


@compiled
def _copy_rows(rows: NDArray[Any], out: Vectors, first: int, start: int, stop: int) -> int:
    for row in range(len(rows)):
        source, target = rows[row, start:stop], out[first + row, start:stop]
        for offset in range(len(target)):
            target[offset] = source[offset]
    return first + len(rows)


@compiled
def write_vectors(rules: Rules, state: State, start: int, stop: int, out: Vectors) -> None:
    """Fill `out[field, episode]`."""
    settings = rules.settings[0]
    row = 0
    if settings.hidden:
        for field in range(len(state.history)):
            row = _copy_rows(state.history[field], out, row, start, stop)
    else:
        row = _copy_rows(state.memory[MASTERY], out, row, start, stop)
        row = _copy_rows(state.summary[SUBJECT_MEANS:], out, row, start, stop)
    row = _copy_rows(state.memory[SINCE_VISIT], out, row, start, stop)
    for index in range(start, stop):
        if not settings.hidden:
            out[row, index] = state.students[index].engagement
            out[row + 1, index] = state.students[index].fatigue
        out[len(out) - 1, index] = state.episodes[index].step / settings.max_steps
