"""teaching-env and lesson-env for verifiers: tasksets for 0.4, and loaders for prime 0.7.7.

The two cannot be installed together, so each is imported only when it is asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tutorium.integrations.grading import shared_queue
from tutorium.support.checks import require_extra

if TYPE_CHECKING:
    from tutorium.integrations.verifiers.lesson_taskset import LessonEnv, LessonTaskset
    from tutorium.integrations.verifiers.taskset import ChatHarness, TeachingEnv, TeachingTaskset

__all__ = [
    "ChatHarness",
    "LessonEnv",
    "LessonTaskset",
    "TeachingEnv",
    "TeachingTaskset",
    "load_environment",
    "load_lesson_environment",
]


def load_environment(
    course: str | None = None, *, device: str | None = None, nli: str | None = None
) -> Any:
    """teaching-env in the older API: it trains on the train split and evaluates on the test split.

    `course` is a file from `tutorium ingest`. `device` and `nli` are those of `load_models`.
    """
    _require_older_api()
    from tutorium.integrations.verifiers.rubric import teaching_environment

    return teaching_environment(course, shared_queue(device, nli))


def load_lesson_environment(
    course: str | None = None,
    *,
    split: str | None = None,
    curriculum: str | None = None,
    students: str | None = None,
    turns: int | None = None,
    device: str | None = None,
    nli: str | None = None,
) -> Any:
    """lesson-env in the older API. It trains and evaluates on different seeds.

    `device` and `nli` are those of `load_models`, and the other arguments those of `Lessons`.
    """
    _require_older_api()
    from tutorium.integrations.verifiers.lesson_rubric import LessonEnvironment
    from tutorium.lesson import Lessons

    lessons = Lessons(course, split, curriculum=curriculum, students=students, turns=turns)
    return LessonEnvironment(lessons, shared_queue(device, nli))


def _require_older_api() -> None:
    require_extra("prime", "verifiers")
    require_extra("prime", "verifiers.rubrics")  # gone in verifiers 0.4


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_extra("verifiers", "verifiers")
    module = "lesson_taskset" if name.startswith("Lesson") else "taskset"
    return getattr(import_module(f"{__name__}.{module}"), name)
