"""Tutorium: environments in which AI tutors are trained and measured."""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING

import gymnasium

from tutorium.errors import InputError, MissingExtraError, ModelError, TutoriumError

if TYPE_CHECKING:
    from tutorium.explanation import Grade, Grader

__all__ = [
    "Grade",
    "Grader",
    "InputError",
    "MissingExtraError",
    "ModelError",
    "TutoriumError",
    "__version__",
]
__version__ = version("tutorium")

gymnasium.register(
    "AdaptiveTutor-v0",
    entry_point="tutorium.integrations.gymnasium:AdaptiveTutorEnv",
    vector_entry_point="tutorium.integrations.gymnasium:AdaptiveTutorVectorEnv",
)


def __getattr__(name: str) -> object:
    # The grader's imports are heavy, and users of the simulator never need them.
    if name in ("Grade", "Grader"):
        return getattr(import_module("tutorium.explanation"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
