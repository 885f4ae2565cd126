"""teaching-env: a passage goes out, an explanation comes in, and the grader scores it."""

from tutorium.teaching.episode import (
    ENVIRONMENT,
    ENVIRONMENT_VERSION,
    Explanation,
    TeachingEpisode,
    grade_request,
    versions,
)
from tutorium.teaching.passages import Passages
from tutorium.teaching.prompt import SYSTEM_PROMPT, messages_for

__all__ = [
    "ENVIRONMENT",
    "ENVIRONMENT_VERSION",
    "SYSTEM_PROMPT",
    "Explanation",
    "Passages",
    "TeachingEpisode",
    "grade_request",
    "messages_for",
    "versions",
]
