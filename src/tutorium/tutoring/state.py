"""The arrays that hold a batch of episodes, and the rules that they are played by."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutorium.student.state import Floats, Records, Students, aligned_zeros, empty_students

MEASURES = (
    "mean_mastery",
    "all_topics_secure",
    "balance",
    "min_subject_mastery",
    "retention_rate",
    "delayed_test",
)
MEAN_MASTERY, ALL_SECURE, BALANCE, MIN_SUBJECT, RETENTION_RATE, DELAYED_TEST = range(len(MEASURES))
# The rows of `summary` after the measures. PAID is the score up to which aligned rewards have
# been paid. The subjects' means come last, one row each.
SCORE, PAID, SUBJECT_MEANS = range(len(MEASURES), len(MEASURES) + 3)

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
    """The last axis of every array is the episode. It may end in a few unused columns."""

    students: Students
    summary: Floats
    history: NDArray[np.int16]  # [field, topic, episode], with no topics unless they are hidden
    next_seeds: NDArray[np.uint64]
    done: NDArray[np.bool_]


def empty_state(size: int, rules: Rules) -> State:
    subjects, topics = len(rules.subject_starts) - 1, int(rules.subject_starts[-1])
    # Rows a power of two apart would fight over the same few cache lines.
    width = size + 8 if size % 32 == 0 else size
    return State(
        students=empty_students(topics, width),
        summary=aligned_zeros(SUBJECT_MEANS + subjects, width),
        history=np.zeros((len(HISTORY), topics * rules.settings["hidden"][0], width), np.int16),
        next_seeds=np.zeros(width, np.uint64),
        done=np.zeros(width, np.bool_),
    )
