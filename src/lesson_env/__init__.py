"""The module that verifiers and prime import for the id `lesson-env`."""

from typing import TYPE_CHECKING

from tutorium.integrations import verifiers as _adapter
from tutorium.integrations.verifiers import load_lesson_environment as load_environment

if TYPE_CHECKING:
    from tutorium.integrations.verifiers import ChatHarness, LessonEnv, LessonTaskset

__all__ = ["ChatHarness", "LessonEnv", "LessonTaskset", "load_environment"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_adapter, name)
