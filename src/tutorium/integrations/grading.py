"""What the trainers' adapters share: the rewards' names, and one grader a process."""

from functools import cache
from typing import TYPE_CHECKING

from tutorium.teaching.batching import GradeQueue

if TYPE_CHECKING:
    from tutorium.explanation import Grader

REWARD_NAME = "explanation_reward"
LESSON_REWARD_NAME = "lesson_score"


@cache
def shared_grader(device: str | None, nli: str | None) -> "Grader":
    """Tasks and reward functions are copied and pickled, so they hold only these options."""
    from tutorium.explanation import Grader

    return Grader(device=device, nli=nli)


@cache
def shared_queue(device: str | None, nli: str | None) -> GradeQueue:
    return GradeQueue(shared_grader(device, nli))
