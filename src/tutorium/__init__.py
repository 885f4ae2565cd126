"""Tutorium: environments in which AI tutors are trained and measured."""

from importlib.metadata import version
from typing import TYPE_CHECKING

import gymnasium

from tutorium.errors import InputError, MissingExtraError, ModelError, TutoriumError
from tutorium.support.lazy import lazy_names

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

# The grader's imports are heavy, and users of the simulator never need them.
__getattr__ = lazy_names(__name__, Grade="explanation", Grader="explanation")
