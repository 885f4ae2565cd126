"""Learner logs as people export them, turned into one ordered list of answers."""

from tutorium.fitting.logs.answers import SKILL_JOINER, Log, read_log
from tutorium.fitting.logs.columns import LogFormat

__all__ = ["SKILL_JOINER", "Log", "LogFormat", "read_log"]
