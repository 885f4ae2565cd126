"""teaching-env: a passage goes out, an explanation comes in, and the grader scores it."""

from importlib import import_module
from typing import TYPE_CHECKING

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
_HOMES = {
    "Explanation": "episode",
    "Passages": "passages",
    "TeachingEpisode": "episode",
    "grade_request": "episode",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
