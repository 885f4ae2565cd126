"""The stages run over a log, and the gradient of its likelihood.

All beliefs and parameters lie in one array. Going forward, what each stage overwrites is put on a
tape. Going back restores it, which readies the array for the next student, and carries the gradient
through each stage by finite differences, so that it follows the formulas whatever they become.
"""

import hashlib
import inspect
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutorium.fitting import beliefs, stages
from tutorium.fitting.beliefs import DIFFICULTY, FIRST_TOPIC, ITEM_SLOTS, SLOTS, TOPIC_SLOTS
from tutorium.fitting.stages import ANSWER, LEARN, RECALL
from tutorium.student import compiled as compiling
from tutorium.student.state import Floats, Records

Numbers = NDArray[np.int64]

_READS, _WRITES = (
    np.array([np.resize(slots, SLOTS) for slots in table])
    for table in (stages.READS, stages.WRITES)
)
_READ_COUNTS, _WRITE_COUNTS = (tuple(map(len, table)) for table in (stages.READS, stages.WRITES))
TAPE_WIDTH = max(_WRITE_COUNTS)
_NUDGE = 1e-7
# The formulas have steps, such as a strategy's thresholds. A step is not a slope.
_STEEPEST = 1e3

_SOURCES = [Path(__file__).with_name(name) for name in ("beliefs.py", "stages.py")]


def compiled(function: compiling.Function) -> compiling.Function:
    """Numba's cache would miss an edit to the stages, and fail on a class that was renamed."""
    sources = map(Path.read_bytes, [*_SOURCES, Path(inspect.getfile(function))])
    function.__qualname__ += "_" + hashlib.sha256(b"".join(sources)).hexdigest()[:12]
    return compiling.compiled(function)


class SweepArrays(NamedTuple):
    """What a sweep reads and writes."""

    rows: Records
    links: Records
    student_starts: Numbers
    values: Floats
    adjoints: Floats  # like `values`; an encounter's gradient stays here
    gradient: Floats  # of the values before the encounters
    chances: Floats  # a row
    narrowed: Floats  # an encounter: the item's variance after the student's last answer to it
    tape: Floats  # a line a stage
    places: Numbers  # a slot: where in `values` it is, for the topic and item at hand
    scratch: Floats  # four lines of slots


@compiled
def _turn_to(work: SweepArrays, row: Any, number: int) -> tuple[int, int]:
    """Point `places` at the row's stage of this number, and give the stage and its link.

    A row recalls each of its topics, is answered, and teaches each.
    """
    stage = RECALL if number < row.links else ANSWER if number == row.links else LEARN
    position = row.first_link + (number - (stage == LEARN)) % row.links
    link = work.links[position]
    for field in range(TOPIC_SLOTS):
        work.places[FIRST_TOPIC + field] = FIRST_TOPIC + TOPIC_SLOTS * link.topic + field
    for field in range(ITEM_SLOTS):
        work.places[DIFFICULTY + field] = len(work.gradient) + ITEM_SLOTS * row.encounter + field
    return stage, position


@compiled
def _run(stage: int, x: Floats, row: Any, link: Any) -> float:
    """Gives the chance that the stage gave to what happened."""
    if stage == ANSWER:
        chance = stages.answer(x, row)
        return chance if row.correct else 1.0 - chance
    if stage == RECALL:
        stages.recall(x, row, link)
    else:
        stages.learn(x, row, link)
    return 1.0


@compiled
def _forward(work: SweepArrays, index: int, top: int) -> int:
    row, values, places, x = work.rows[index], work.values, work.places, work.scratch[0]
    for number in range(2 * row.links + 1):
        stage, position = _turn_to(work, row, number)
        link = work.links[position]
        for slot in range(SLOTS):
            x[slot] = values[places[slot]]
        if stage == ANSWER:
            work.chances[index] = stages.answer(x, row)
            work.narrowed[row.encounter] = x[beliefs.ITEM_VARIANCE]
        else:
            _run(stage, x, row, link)
        for field in range(_WRITE_COUNTS[stage]):
            slot = _WRITES[stage, field]
            work.tape[top + number, field], values[places[slot]] = values[places[slot]], x[slot]
    return int(top + 2 * row.links + 1)


@compiled
def _carry_gradient(work: SweepArrays, stage: int, row: Any, link: Any) -> None:
    """From the gradient in what the stage wrote, to that in what it read."""
    places, adjoints, written = work.places, work.adjoints, _WRITES[stage, : _WRITE_COUNTS[stage]]
    x, before, after, weights = work.scratch[0], work.scratch[1], work.scratch[2], work.scratch[3]
    for slot in range(SLOTS):
        x[slot] = before[slot] = after[slot] = work.values[places[slot]]
    likelihood = _run(stage, after, row, link)
    for slot in written:
        weights[slot], adjoints[places[slot]] = adjoints[places[slot]], 0.0
    for nudged in _READS[stage, : _READ_COUNTS[stage]]:
        x[nudged] += _NUDGE
        change = _run(stage, x, row, link) / likelihood - 1.0
        for slot in written:
            moved, x[slot] = x[slot] - after[slot], before[slot]
            change += weights[slot] * moved * (abs(moved) < _STEEPEST * _NUDGE)
        x[nudged] = before[nudged]
        adjoints[places[nudged]] += change / _NUDGE


@compiled
def _collect(work: SweepArrays, start: int, count: int) -> None:
    for place in range(start, start + count):
        work.gradient[place] += work.adjoints[place]
        work.adjoints[place] = 0.0


@compiled
def _back(work: SweepArrays, index: int, top: int, differentiate: bool) -> int:
    row = work.rows[index]
    for number in range(2 * row.links, -1, -1):
        stage, position = _turn_to(work, row, number)
        link = work.links[position]
        top -= 1
        for field in range(_WRITE_COUNTS[stage]):
            work.values[work.places[_WRITES[stage, field]]] = work.tape[top, field]
        if differentiate:
            _carry_gradient(work, stage, row, link)
            if stage == RECALL and link.opportunity == 0:
                _collect(work, work.places[FIRST_TOPIC], TOPIC_SLOTS)
    return top


@compiled
def sweep(work: SweepArrays, first_student: int, stop_student: int, differentiate: bool) -> None:
    """Predict each row of these students from the rows before it."""
    for student in range(first_student, stop_student):
        start, stop = work.student_starts[student], work.student_starts[student + 1]
        top = 0
        for index in range(start, stop):
            top = _forward(work, index, top)
            if not work.rows[index].usable:
                top = _back(work, index, top, False)
        for index in range(stop - 1, start - 1, -1):
            if work.rows[index].usable:
                top = _back(work, index, top, differentiate)
        _collect(work, 0, FIRST_TOPIC)
