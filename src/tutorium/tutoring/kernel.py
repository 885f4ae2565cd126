"""The compiled step. One episode is a batch of one, so there is no other implementation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutorium.student import dynamics
from tutorium.student.compiled import compiled, inlined
from tutorium.student.dynamics import ACTIVITY, LEVEL, STRATEGY, TOPIC, Plan
from tutorium.student.randomness import draw_bits, scramble
from tutorium.student.state import CLOCK, CORRECT, Floats, Parameters, aligned_zeros
from tutorium.tutoring import measures, rewards
from tutorium.tutoring.state import (
    ATTEMPTS,
    CORRECT_ANSWERS,
    LAST_ANSWER,
    LAST_DIFFICULTY,
    MEAN_MASTERY,
    PAID,
    SCORE,
    Rules,
    State,
)
from tutorium.tutoring.vectors import Vectors, write_vectors

MASTERED = 0.92
# Codes from 0 up are teaching actions, all of the kind TEACH. WAIT only updates the score.
TEACH, UNTAUGHT, RESTART, WAIT = 0, -1, -2, -3
# Neighbours that do the same kind of thing go through all the phases together, at most this many
# at a time so that they stay in the processor's cache.
LONGEST_RUN = 1024
_STRIDE = 64


class Scratch(NamedTuple):
    plan: Plan
    work: Floats


def new_scratch(size: int) -> Scratch:
    """One thread's working space."""
    width = min(size, LONGEST_RUN + 8)
    plan = np.zeros((dynamics.PLAN_ROWS, width), np.uint32)
    return Scratch(plan, aligned_zeros(dynamics.WORK_ROWS, width))


@compiled
def _restart(parameters: Parameters, state: State, start: int, stop: int, work: Floats) -> None:
    streams, seeds = state.students.streams[start:stop], state.next_seeds[start:stop]
    for i in range(len(streams)):
        streams[i] = scramble(seeds[i])
        seeds[i] = draw_bits(streams, i)
    dynamics.draw_students(parameters, state.students, start, stop, work)
    for field in range(len(state.history)):
        for topic in range(state.history.shape[1]):
            state.history[field, topic, start:stop] = 0
    state.done[start:stop] = False


@compiled
def _decode(codes: NDArray[np.int64], plan: Plan) -> None:
    """`actions.decode`, unsigned so that each division is a multiplication."""
    three, four = np.uint32(3), np.uint32(4)
    for i in range(len(codes)):
        code = np.uint32(codes[i])
        plan[STRATEGY, i], code = code % three, np.uint32(code // three)
        plan[LEVEL, i], code = code % three, np.uint32(code // three)
        plan[ACTIVITY, i], plan[TOPIC, i] = code % four, code // four


@compiled
def _record_answers(state: State, start: int, stop: int, plan: Plan) -> None:
    for i in range(stop - start):
        topic, index = plan[TOPIC, i], start + i
        correct = int(state.students.vitals[CORRECT, index])
        state.history[ATTEMPTS, topic, index] += 1
        state.history[CORRECT_ANSWERS, topic, index] += correct
        state.history[LAST_ANSWER, topic, index] = 2 * correct - 1
        state.history[LAST_DIFFICULTY, topic, index] = plan[LEVEL, i]


@compiled
def _mark_ends(rules: Rules, state: State, start: int, stop: int) -> bool:
    """End the episodes that are over, and say whether there are any."""
    done, steps = state.done[start:stop], state.students.vitals[CLOCK, start:stop]
    means, max_steps = state.summary[MEAN_MASTERY, start:stop], rules.settings[0].max_steps
    # Ending early would tell the tutor of a hidden student how much is mastered.
    goal = np.inf if rules.settings[0].hidden else MASTERED
    any_done = False
    for i in range(len(done)):
        over = (steps[i] >= max_steps) | (means[i] >= goal)
        done[i] = over
        any_done |= over
    return any_done


@inlined
def _kind(code: int, done: bool, after_the_end: int) -> int:
    return after_the_end if done & (code >= UNTAUGHT) else min(code, TEACH)


@compiled
def _run_length(
    codes: NDArray[np.int64], done: NDArray[np.bool_], kind: int, after_the_end: int
) -> int:
    """How many at the front are of `kind`. Whole strides are checked at once, without a branch."""
    length = 0
    while length + _STRIDE <= len(codes):
        stride_codes, stride_done, others = codes[length:], done[length:], 0
        for i in range(_STRIDE):
            others += _kind(stride_codes[i], stride_done[i], after_the_end) != kind
        if others:
            break
        length += _STRIDE
    while length < len(codes) and _kind(codes[length], done[length], after_the_end) == kind:
        length += 1
    return length


@compiled
def advance(
    parameters: Parameters,
    rules: Rules,
    state: State,
    scratch: Scratch,
    start: int,
    stop: int,
    codes: NDArray[np.int64],
    autoreset: bool,
    quality: float,
    strain: float,
    out_vectors: Vectors,
    out_rewards: Floats,
) -> None:
    """Apply `codes[start:stop]`. A finished episode restarts with `autoreset`, or else waits."""
    settings, (plan, work) = rules.settings[0], scratch
    after_the_end = RESTART if autoreset else WAIT
    while start < stop:
        kind = _kind(codes[start], state.done[start], after_the_end)
        limit = min(start + LONGEST_RUN, stop)
        end = start + _run_length(codes[start:limit], state.done[start:limit], kind, after_the_end)

        if kind == TEACH:
            _decode(codes[start:end], plan)
            dynamics.teach(parameters, state.students, start, end, plan, quality, strain, work)
            if settings.hidden:
                _record_answers(state, start, end, plan)
        elif kind == UNTAUGHT:
            dynamics.leave_untaught(parameters, state.students, start, end, work)
        elif kind == RESTART:
            _restart(parameters, state, start, end, work)

        stepped, paid = kind >= UNTAUGHT, out_rewards[start:end]
        measures.measure_means(rules, state, start, end, work)
        ended = stepped and _mark_ends(rules, state, start, end)
        if ended or not stepped or (settings.aligned and not settings.hidden):
            measures.measure_scores(parameters, rules, state, start, end, work)
        if not stepped:
            paid[:] = 0.0
        elif settings.aligned or settings.hidden:
            rewards.pay_aligned(rules, state, start, end, paid)
        else:
            rewards.pay_composite(rules, state, start, end, paid)
        if kind == RESTART:
            for index in range(start, end):
                state.summary[PAID, index] = state.summary[SCORE, index]
        if len(out_vectors):
            write_vectors(rules, state, start, end, out_vectors)
        start = end
