"""The observation as a vector of float32, for policies that act on a batch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutorium.student import Curriculum
from tutorium.student.compiled import compiled
from tutorium.student.state import CLOCK, ENGAGEMENT, FATIGUE, MASTERY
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
        for i in range(len(target)):
            target[i] = source[i]
    return first + len(rows)


@compiled
def write_vectors(rules: Rules, state: State, start: int, stop: int, out: Vectors) -> None:
    """Fill `out[field, episode]`."""
    students, hidden = state.students, rules.settings[0].hidden
    row = 0
    if hidden:
        for field in range(len(state.history)):
            row = _copy_rows(state.history[field], out, row, start, stop)
    else:
        row = _copy_rows(students.memory[MASTERY], out, row, start, stop)
        row = _copy_rows(state.summary[SUBJECT_MEANS:], out, row, start, stop)
    steps, max_steps = students.vitals[CLOCK, start:stop], rules.settings[0].max_steps
    now = out[len(out) - 1, start:stop]
    for i in range(len(now)):
        now[i] = steps[i]
    for topic in range(len(students.last_visit)):
        last_visit, since = students.last_visit[topic, start:stop], out[row + topic, start:stop]
        for i in range(len(since)):
            since[i] = now[i] - np.float32(last_visit[i])
    if not hidden:
        mood = students.vitals[ENGAGEMENT : FATIGUE + 1]
        _copy_rows(mood, out, row + len(students.last_visit), start, stop)
    for i in range(len(now)):
        now[i] = steps[i] / max_steps
