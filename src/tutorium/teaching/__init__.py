"""teaching-env: a passage goes out, an explanation comes in, and the grader scores it."""

from typing import TYPE_CHECKING

from tutorium.support.lazy import lazy_names
from tutorium.teaching.prompt import SYSTEM_PROMPT, messages_for
from tutorium.teaching.version import ENVIRONMENT, ENVIRONMENT_VERSION, versions

if TYPE_CHECKING:
    from tutorium.teaching.episode import Explanation, TeachingEpisode, grade_request
    from tutorium.teaching.passages import Passages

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

# Loaded on first use, so that grading a file does not import the simulator and its compiler.
__getattr__ = lazy_names(
    __name__,
    Explanation="episode",
    Passages="passages",
    TeachingEpisode="episode",
    grade_request="episode",
)
