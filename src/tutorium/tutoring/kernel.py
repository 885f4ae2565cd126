"""The compiled step. One episode is a batch of one, so there is no other implementation."""

import numpy as np
from numpy.typing import NDArray

from tutorium.student.compiled import compiled
from tutorium.student.dynamics import (
    Floats,
    Parameters,
    draw_student,
    forget,
    leave_untaught,
    teach,
)
from tutorium.student.randomness import draw_bits
from tutorium.tutoring import measures, rewards
from tutorium.tutoring.actions import METHODS, Codes
from tutorium.tutoring.state import (
    ATTEMPTS,
    CORRECT_ANSWERS,
    ELAPSED,
    LAST_ANSWER,
    LAST_DIFFICULTY,
    LOST,
    MEAN_MASTERY,
    Rules,
    State,
)
from tutorium.tutoring.vectors import Vectors, write_vectors

MASTERED = 0.92
# Codes that are no teaching action.
UNTAUGHT, RESTART, WAIT = -1, -2, -3
# Episodes go through all the phases in blocks small enough to stay in the processor's cache.
BLOCK = 256


@compiled
def _restart(parameters: Parameters, state: State, index: int) -> None:
    episode = state.episodes[index]
    draw_student(parameters, state.memory, state.students, index, episode.next_seed)
    episode.next_seed = draw_bits(state.students[index])
    episode.step, episode.gain, episode.correct, episode.done = 0, 0.0, False, False
    state.history[:, :, index] = 0


@compiled
def _teach(
    parameters: Parameters, state: State, index: int, code: int, quality: float, strain: float
) -> None:
    topic, activity, level, strategy = code // METHODS, code // 9 % 4, code // 3 % 3, code % 3
    gain, correct = teach(
        parameters,
        state.memory,
        state.students,
        index,
        topic,
        activity,
        level,
        strategy,
        quality,
        strain,
    )
    state.episodes[index].gain, state.episodes[index].correct = gain, correct
    if state.history.shape[1]:
        state.history[ATTEMPTS, topic, index] += 1
        state.history[CORRECT_ANSWERS, topic, index] += correct
        state.history[LAST_ANSWER, topic, index] = 2 * correct - 1
        state.history[LAST_DIFFICULTY, topic, index] = level


@compiled
def _act(
    parameters: Parameters, state: State, index: int, code: int, quality: float, strain: float
) -> None:
    episode = state.episodes[index]
    state.summary[ELAPSED, index] = code >= UNTAUGHT
    episode.step += code >= UNTAUGHT
    if code >= 0:
        _teach(parameters, state, index, code, quality, strain)
    elif code == UNTAUGHT:
        leave_untaught(parameters, state.students, index)
        episode.gain, episode.correct = 0.0, False
    elif code == RESTART:
        _restart(parameters, state, index)


@compiled
def _mark_ends(rules: Rules, state: State, start: int, stop: int) -> bool:
    """End the episodes that are over, and say whether any episode is at its start or its end."""
    settings = rules.settings[0]
    at_boundary = False
    for index in range(start, stop):
        episode = state.episodes[index]
        # Ending early would tell the tutor of a hidden student how much is mastered.
        mastered = state.summary[MEAN_MASTERY, index] >= MASTERED and not settings.hidden
        episode.done = episode.step >= settings.max_steps or (mastered and episode.step > 0)
        at_boundary |= episode.done or episode.step == 0
    return at_boundary


@compiled
def _pay(rules: Rules, state: State, index: int) -> float:
    settings, episode = rules.settings[0], state.episodes[index]
    if episode.step == 0:
        episode.paid_score = measures.score(rules, state, index)
    if not state.summary[ELAPSED, index] or (settings.hidden and not episode.done):
        return 0.0
    if not (settings.aligned or settings.hidden):
        return rewards.composite(rules, state, index)
    score = measures.score(rules, state, index)
    reward: float = score - episode.paid_score
    episode.paid_score = score
    return reward


@compiled
def advance(
    parameters: Parameters,
    rules: Rules,
    state: State,
    codes: Codes,
    start: int,
    stop: int,
    autoreset: bool,
    grade: bool,
    quality: float,
    strain: float,
    out_vectors: Vectors,
    out_rewards: Floats,
    out_done: NDArray[np.bool_],
) -> None:
    """Apply `codes[start:stop]`. A finished episode restarts with `autoreset`, or else waits.

    Scores are measured where a reward or an episode's end needs them, and with `grade` everywhere.
    """
    settings = rules.settings[0]
    grade |= settings.aligned and not settings.hidden
    after_the_end = RESTART if autoreset else WAIT
    for first in range(start, stop, BLOCK):
        last = min(first + BLOCK, stop)
        for index in range(first, last):
            over = state.episodes[index].done and codes[index] >= UNTAUGHT
            _act(parameters, state, index, after_the_end if over else codes[index], quality, strain)
        summary = state.summary
        forget(state.memory, first, last, summary[ELAPSED, first:last], summary[LOST, first:last])
        measures.measure_means(rules, state, first, last)
        measures.measure_balance(state, first, last)
        if _mark_ends(rules, state, first, last) or grade:
            measures.measure_score_parts(parameters, rules, state, first, last)
        for index in range(first, last):
            out_rewards[index] = _pay(rules, state, index)
            out_done[index] = state.episodes[index].done
        if len(out_vectors):
            write_vectors(rules, state, first, last, out_vectors)
