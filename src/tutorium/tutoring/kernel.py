"""The compiled step. One episode is a batch of one, so there is no other implementation."""

from typing import NamedTuple

import numpy as np

from tutorium.student import dynamics
from tutorium.student.columns import column, prefetch
from tutorium.student.compiled import compiled, internal
from tutorium.student.dynamics import Lesson
from tutorium.student.lanes import LANES, Who, at_start, converted, group_at, holds_for, where
from tutorium.student.randomness import draw_bits, scramble
from tutorium.student.state import (
    CLOCK,
    CORRECT,
    FORM,
    LEARNED,
    Floats,
    Parameters,
    Student,
    student_at,
)
from tutorium.tutoring import measures, rewards
from tutorium.tutoring.actions import METHODS, Codes
from tutorium.tutoring.state import (
    ATTEMPTS,
    BALANCE,
    CORRECT_ANSWERS,
    LAST_ANSWER,
    LAST_DIFFICULTY,
    MEAN,
    MEAN_MASTERY,
    PAID,
    RETENTION_RATE,
    SCORE,
    SUMMARY_FIELDS,
    Rules,
    State,
)
from tutorium.tutoring.vectors import Vectors, write_vector

MASTERED = 0.92
# Codes from 0 up are teaching actions, all of the kind TEACH. WAIT only updates the score.
TEACH, UNTAUGHT, RESTART, WAIT = 0, -1, -2, -3
_MIXED, _EVERYONE = -4, 2**LANES - 1


class Step(NamedTuple):
    """What one step of a batch reads and writes, apart from the state."""

    codes: Codes
    quality: float
    strain: float
    measured: Floats
    vectors: Vectors
    rewards: Floats


@internal
def _restart(parameters: Parameters, state: State, student: Student) -> None:
    streams, who = student.streams, student.who
    streams[who] = scramble(state.next_seeds[who])
    state.next_seeds[who] = draw_bits(streams, who)
    dynamics.draw_student(parameters, student)
    for field in range(len(state.history)):
        history = column(state.history[field], who)
        for topic in range(len(history)):
            history[topic] = 0
    state.done[who] = False


@internal
def _decode(code: int) -> Lesson:
    """`actions.decode`, unsigned so that each division is a multiplication."""
    number, three, four = converted(max(code, 0), np.uint32), np.uint32(3), np.uint32(4)
    rest = number // three
    return Lesson(
        converted(number // np.uint32(METHODS), np.uint32),
        converted(rest // three % four, np.uint32),
        converted(rest % three, np.uint32),
        converted(number % three, np.uint32),
    )


@internal
def _record_answer(state: State, student: Student, lesson: Lesson) -> None:
    history, who, correct = state.history, student.who, converted(student.vitals[CORRECT], np.int32)
    column(history[ATTEMPTS], who)[lesson.topic] += 1
    column(history[CORRECT_ANSWERS], who)[lesson.topic] += correct
    column(history[LAST_ANSWER], who)[lesson.topic] = 2 * correct - 1
    column(history[LAST_DIFFICULTY], who)[lesson.topic] = lesson.level


@internal
def _fetch_ahead(state: State, step: Step, student: Student) -> None:
    """The next group's entries of the short arrays, which are too many for the processor to follow.

    The loops over topics fetch their own.
    """
    for field in range(FORM):
        prefetch(student.vitals, field)
    for field in range(SUMMARY_FIELDS):
        prefetch(column(state.summary, student.who), field)
    prefetch(student.streams, student.who)
    prefetch(state.done, student.who)
    prefetch(step.rewards, student.who)


@internal
def _step(
    parameters: Parameters, rules: Rules, state: State, step: Step, who: Who, kind: int
) -> None:
    settings, student = rules.settings[0], student_at(state.students, who)
    summary, measured = column(state.summary, who), column(step.measured, at_start(who))
    if kind == TEACH:
        lesson = _decode(step.codes[who])
        dynamics.teach(parameters, student, lesson, step.quality, step.strain)
        if settings.weights[RETENTION_RATE] or state.reports:
            dynamics.note_peak(student, lesson.topic)
        if settings.hidden:
            _record_answer(state, student, lesson)
    elif kind == UNTAUGHT:
        dynamics.leave_untaught(parameters, student)
    elif kind == RESTART:
        _restart(parameters, state, student)

    _fetch_ahead(state, step, student)
    measures.measure_means(rules, student, measured)
    summary[MEAN] = measured[MEAN_MASTERY]
    if not settings.aligned or state.reports:
        measured[BALANCE] = measures.balance(measured, who)
    stepped = kind >= UNTAUGHT
    if stepped:
        # Ending early would tell the tutor of a hidden student how much is mastered.
        goal = np.inf if settings.hidden else MASTERED
        state.done[who] = (student.vitals[CLOCK] >= settings.max_steps) | (summary[MEAN] >= goal)
    if not stepped or (settings.aligned and not settings.hidden) or holds_for(state.done[who]):
        summary[SCORE] = measures.score(parameters, rules, student, measured)

    if not stepped:
        step.rewards[who] = 0.0
    elif settings.aligned or settings.hidden:
        step.rewards[who] = rewards.pay_aligned(rules, summary, state.done[who])
    else:
        step.rewards[who] = rewards.composite(rules, student, measured)
    if kind == RESTART:
        summary[PAID] = summary[SCORE]
    if len(step.vectors):
        write_vector(rules, state, student, measured, step.vectors)


@internal
def _kind(code: int, done: bool, after_the_end: int) -> int:
    return where(done & (code >= UNTAUGHT), after_the_end, min(code, TEACH))


@internal
def _shared_kind(kinds: int) -> tuple[int, int]:
    """What a group does together, and a bit for each of it who must then act alone."""
    if not holds_for(kinds != TEACH):
        return TEACH, 0
    for kind in (RESTART, TEACH, UNTAUGHT, WAIT):
        if not holds_for((kinds != kind) & (kinds != RESTART)):
            return kind, holds_for(kinds != kind)
    return _MIXED, _EVERYONE


@compiled
def advance(
    parameters: Parameters,
    rules: Rules,
    state: State,
    measured: Floats,
    start: int,
    stop: int,
    codes: Codes,
    autoreset: bool,
    quality: float,
    strain: float,
    out_vectors: Vectors,
    out_rewards: Floats,
) -> None:
    """Apply `codes[start:stop]`. A finished episode restarts with `autoreset`, or else waits.

    Neighbours that do the same kind of thing do it as a group. Any among them who are due to
    restart go along, and then restart alone, which leaves no trace of that step.
    """
    step = Step(codes, quality, strain, measured, out_vectors, out_rewards)
    after_the_end = RESTART if autoreset else WAIT
    for first in range(start, stop, LANES):
        group, shared, alone = group_at(first), _MIXED, _EVERYONE
        if first + LANES <= stop:
            shared, alone = _shared_kind(_kind(codes[group], state.done[group], after_the_end))
        if first + 2 * LANES <= stop:  # each of the next group will need one entry of LEARNED
            prefetch(codes, group_at(first + LANES))
            topics = _decode(codes[group_at(first + LANES)]).topic
            prefetch(column(state.students.blocks[LEARNED], group), topics)
        if shared != _MIXED:
            _step(parameters, rules, state, step, group, shared)
        for index in range(first, min(first + LANES, stop) if alone else first):
            if alone >> (index - first) & 1:
                kind = _kind(codes[index], state.done[index], after_the_end)
                _step(parameters, rules, state, step, index, kind if shared == _MIXED else RESTART)
