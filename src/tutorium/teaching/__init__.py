"""teaching-env: a passage goes out, an explanation comes in, and the grader scores it."""

from tutorium.teaching.environment import versions
from tutorium.teaching.episode import Explanation, TeachingEpisode, grade_request
from tutorium.teaching.passages import Passages
from tutorium.teaching.prompt import SYSTEM_PROMPT, messages_for

__all__ = [
    "SYSTEM_PROMPT",
    "Explanation",
    "Passages",
    "TeachingEpisode",
    "grade_request",
    "messages_for",
    "versions",
]
