"""What the trainers' adapters share: one grader a process, and the numbers that they report."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from tutorium.teaching.batching import GradeQueue
from tutorium.teaching.episode import REPORTED

if TYPE_CHECKING:
    from tutorium.explanation import Grader

REWARD_NAME = "explanation_reward"
LESSON_REWARD_NAME = "lesson_score"


def reported(grade: Mapping[str, Any]) -> dict[str, float]:
    """The numbers that stand beside the reward, from `Grade.to_dict()`."""
    return {name: float(grade[name]) for name in REPORTED}


@cache
def shared_grader(device: str | None, nli: str | None) -> "Grader":
    """Tasks and reward functions are copied and pickled, so they hold only these options."""
    from tutorium.explanation import Grader

    return Grader(device=device, nli=nli)


@cache
def shared_queue(device: str | None, nli: str | None) -> GradeQueue:
    return GradeQueue(shared_grader(device, nli))
