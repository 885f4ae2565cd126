"""A scenario's spaces, and actions from those spaces as the kernel's codes."""

from operator import index
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tutorium.errors import InputError
from tutorium.student.compiled import compiled
from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import ACTIVITIES, DIFFICULTIES, STRATEGIES, Codes, encode


def observation_space(scenario: Scenario) -> spaces.Space[Any]:
    counts = (0, scenario.max_steps)
    ranges = {
        "time_since_last_visit": counts,
        "attempts": counts,
        "correct_answers": counts,
        "last_answer": (-1, 1),
        "last_difficulty": (0, len(DIFFICULTIES) - 1),
    }
    low, high = np.empty((2, scenario.vector_size), np.float32)
    for name, place in scenario.layout.items():
        low[place], high[place] = ranges.get(name, (0, 1))
    return spaces.Box(low, high, dtype=np.float32)


class ActionCoder:
    """Where subjects differ in size, a topic's number wraps around within its subject."""

    def __init__(self, scenario: Scenario, flat: bool) -> None:
        starts = scenario.rules.subject_starts.astype(np.int64)
        sizes = np.diff(starts)
        self._topics = starts[:-1, None] + np.arange(sizes.max()) % sizes[:, None]
        self._topic_lists: list[list[int]] = self._topics.tolist()
        self._count, self._flat = scenario.action_count, flat
        parts = [*self._topics.shape, len(ACTIVITIES), len(DIFFICULTIES), len(STRATEGIES)]
        self.space: spaces.Space[Any] = (
            spaces.Discrete(self._count) if flat else spaces.MultiDiscrete(parts)
        )

    def one(self, action: Any) -> int:
        # As Python's integers: NumPy's small ones would overflow in `encode`.
        try:
            if self._flat:
                if 0 <= (code := index(action)) < self._count:
                    return code
            else:
                is_whole = isinstance(action, np.ndarray) and action.dtype.kind in "iu"
                parts = action.tolist() if is_whole else map(index, action)
                subject, topic, activity, level, strategy = parts
                inside = 0 <= activity < 4 and 0 <= level < 3 and 0 <= strategy < 3
                if inside and subject >= 0 and topic >= 0:
                    return encode(self._topic_lists[subject][topic], activity, level, strategy)
        except (IndexError, TypeError, ValueError):
            pass
        raise self._refusal(action)

    def many(self, actions: Any, size: int) -> Codes:
        given, shape = np.asarray(actions), (size, *(self.space.shape or ()))
        if given.shape != shape or given.dtype.kind not in "iu":
            raise InputError(
                f"expected whole numbers of shape {shape}, not {given.dtype} of shape {given.shape}"
            )
        given = np.ascontiguousarray(given, np.int64)
        codes = given
        if not self._flat:
            codes = np.empty(size, np.int64)
            _encode_rows(given, self._topics, codes)
        # Seen as unsigned, a negative code is too large, so one pass finds both faults.
        worst = codes.view(np.uint64).argmax()
        if not 0 <= codes[worst] < self._count:
            raise self._refusal(given[worst])
        return codes

    def _refusal(self, action: object) -> InputError:
        return InputError(f"the action {action} is not in {self.space}")


@compiled
def _encode_rows(actions: NDArray[np.int64], topics: NDArray[np.int64], out: Codes) -> None:
    """`encode` for each row, and -1 for a row outside the space."""
    for i in range(len(out)):
        subject, topic = np.uint64(actions[i, 0]), np.uint64(actions[i, 1])
        activity, level, strategy = actions[i, 2], actions[i, 3], actions[i, 4]
        inside = (activity | level | strategy >= 0) & (activity < 4) & (level < 3) & (strategy < 3)
        if inside & (subject < np.uint64(topics.shape[0])) & (topic < np.uint64(topics.shape[1])):
            out[i] = ((topics[subject, topic] * 4 + activity) * 3 + level) * 3 + strategy
        else:
            out[i] = -1
