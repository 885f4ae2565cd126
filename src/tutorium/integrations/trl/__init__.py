"""Rewards, datasets and environments for TRL's `GRPOTrainer`."""

from tutorium.integrations.trl.explaining import ExplanationReward, teaching_dataset
from tutorium.integrations.trl.lesson import LessonEnv, lesson_dataset
from tutorium.integrations.trl.tutoring import TutoringEnv, tutoring_dataset

__all__ = [
    "ExplanationReward",
    "LessonEnv",
    "TutoringEnv",
    "lesson_dataset",
    "teaching_dataset",
    "tutoring_dataset",
]
