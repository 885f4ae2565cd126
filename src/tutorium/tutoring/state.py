"""The arrays that hold a batch of episodes, and the rules that they are played by."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutorium.student.dynamics import MEMORY_FIELDS, STUDENT, Floats, Records

MEASURES = (
    "mean_mastery",
    "all_topics_secure",
    "balance",
    "min_subject_mastery",
    "retention_rate",
    "delayed_test",
)
MEAN_MASTERY, ALL_SECURE, BALANCE, MIN_SUBJECT, RETENTION_RATE, DELAYED_TEST = range(len(MEASURES))
# The rows of `summary` after the measures. The subjects' means come last, one row each.
ELAPSED, LOST, OVERALL, SUBJECT_MEANS = range(len(MEASURES), len(MEASURES) + 4)

# What a tutor of a hidden student knows about each topic. An answer is 1, -1, or 0 for none yet.
HISTORY = ("attempts", "correct_answers", "last_answer", "last_difficulty")
ATTEMPTS, CORRECT_ANSWERS, LAST_ANSWER, LAST_DIFFICULTY = range(len(HISTORY))

EPISODE = np.dtype(
    [
        ("next_seed", np.uint64),
        ("gain", np.float64),
        ("paid_score", np.float64),  # the score up to which aligned rewards have been paid
        ("step", np.int32),
        ("correct", np.bool_),
        ("done", np.bool_),
    ],
    align=True,
)
RULES = np.dtype(
    [
        ("weights", np.float64, (len(MEASURES),)),
        ("test_delay", np.float64),
        ("max_steps", np.int32),
        ("aligned", np.bool_),
        ("hidden", np.bool_),
    ],
    align=True,
)


class Rules(NamedTuple):
    settings: Records  # one RULES
    subject_starts: NDArray[np.int32]  # each subject's first topic, then the number of topics
    scored_topics: NDArray[np.int32]


class State(NamedTuple):
    """The last axis of every array is the episode."""

    memory: Floats
    students: Records
    episodes: Records
    summary: Floats
    history: NDArray[np.int16]


def empty_state(size: int, rules: Rules) -> State:
    subjects, topics = len(rules.subject_starts) - 1, int(rules.subject_starts[-1])
    # Rows a power of two apart would fight over the same few cache lines.
    width = size + 8 if size % 32 == 0 else size
    return State(
        memory=np.zeros((MEMORY_FIELDS, topics, width)),
        students=np.zeros(width, STUDENT),
        episodes=np.zeros(width, EPISODE),
        summary=np.zeros((SUBJECT_MEANS + subjects, width)),
        history=np.zeros((len(HISTORY), topics * rules.settings["hidden"][0], width), np.int16),
    )
