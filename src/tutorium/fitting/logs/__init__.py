"""Learner logs as people export them, turned into one ordered list of answers."""

from tutorium.fitting.logs.answers import Habits, Log, read_log
from tutorium.fitting.logs.columns import LogFormat
from tutorium.fitting.logs.merging import SKILL_JOINER

__all__ = ["SKILL_JOINER", "Habits", "Log", "LogFormat", "read_log"]
