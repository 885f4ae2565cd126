"""The arrays that hold a batch of episodes, and the rules that they are played by."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutorium.student.lanes import LANES
from tutorium.student.state import (
    Floats,
    Records,
    Students,
    aligned_zeros,
    block_shape,
    empty_students,
    padded,
)

MEASURES = (
    "mean_mastery",
    "all_topics_secure",
    "balance",
    "min_subject_mastery",
    "retention_rate",
    "delayed_test",
)
MEAN_MASTERY, ALL_SECURE, BALANCE, MIN_SUBJECT, RETENTION_RATE, DELAYED_TEST = range(len(MEASURES))
# The rows of `measured` are the measures, and from here on the subjects' means.
SUBJECT_MEANS = len(MEASURES)
# The rows of `summary`: what is kept of the measures. MEAN is the MEAN_MASTERY, and PAID the score
# up to which aligned rewards have been paid.
SUMMARY_FIELDS = 3
MEAN, SCORE, PAID = range(SUMMARY_FIELDS)

# What a tutor of a hidden student knows about each topic. An answer is 1, -1, or 0 for none yet.
HISTORY = ("attempts", "correct_answers", "last_answer", "last_difficulty")
ATTEMPTS, CORRECT_ANSWERS, LAST_ANSWER, LAST_DIFFICULTY = range(len(HISTORY))

RULES = np.dtype(
    [
        ("weights", np.float64, (len(MEASURES),)),
        ("test_delay", np.float64),
        ("max_steps", np.float64),
        ("aligned", np.bool_),
        ("hidden", np.bool_),
    ],
    align=True,
)


class Rules(NamedTuple):
    settings: Records  # one RULES
    subject_starts: NDArray[np.int32]  # each subject's first topic, then the number of topics
    scored_topics: NDArray[np.int32]  # ascending


class State(NamedTuple):
    """Laid out as `Students` is, by episode. Each array may end in a few unused ones."""

    students: Students
    summary: Floats
    history: NDArray[np.int16]  # blocks of HISTORY, with no topics unless they are hidden
    next_seeds: NDArray[np.uint64]
    done: NDArray[np.bool_]
    reports: bool  # a lone episode does, so it needs its peaks and balance whatever the task


def empty_state(size: int, rules: Rules) -> State:
    topics = int(rules.subject_starts[-1])
    width, hidden_topics = padded(size), topics * rules.settings[0]["hidden"]
    return State(
        students=empty_students(topics, width),
        summary=aligned_zeros(SUMMARY_FIELDS, width),
        history=np.zeros((len(HISTORY), *block_shape(hidden_topics, width)), np.int16),
        next_seeds=np.zeros(width, np.uint64),
        done=np.zeros(width, np.bool_),
        reports=size == 1,
    )


def new_measured(rules: Rules) -> Floats:
    """One thread's working space: the measures of the episodes that it stepped last."""
    return aligned_zeros(*block_shape(SUBJECT_MEANS + len(rules.subject_starts) - 1, LANES))
