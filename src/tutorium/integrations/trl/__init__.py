"""Rewards, datasets and environments for TRL's `GRPOTrainer`. Only a dataset needs TRL itself."""

from typing import TYPE_CHECKING, Any

from tutorium.integrations.trl.explaining import ExplanationReward, teaching_dataset
from tutorium.integrations.trl.rows import EPISODES, episode_dataset
from tutorium.integrations.trl.tools import ToolEnv

if TYPE_CHECKING:
    from datasets import Dataset

__all__ = [
    "ExplanationReward",
    "LessonEnv",
    "ToolEnv",
    "TutoringEnv",
    "episode_dataset",
    "lesson_dataset",
    "teaching_dataset",
    "tutoring_dataset",
]


class TutoringEnv(ToolEnv, environment="adaptive-tutor-env"):
    """Its tool is `teach`."""


class LessonEnv(ToolEnv, environment="lesson-env"):
    """Its tools are `choose` and `explain`."""


def tutoring_dataset(
    task: str | None = None, episodes: int = EPISODES, **choices: Any
) -> "Dataset":
    """One row a student. The further arguments are `seed` and those of `Scenario`."""
    return episode_dataset("adaptive-tutor-env", episodes, task_id=task, **choices)


def lesson_dataset(
    episodes: int = EPISODES, *, split: str | None = "train", **choices: Any
) -> "Dataset":
    """One row a lesson. The further arguments are `seed` and those of `Lessons`."""
    return episode_dataset("lesson-env", episodes, split=split or "all", **choices)
