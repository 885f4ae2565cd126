"""teaching-env for verifiers: a taskset for 0.4, and `load_environment` for prime 0.7.7.

The two cannot be installed together, so each is imported only when it is asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tutorium.integrations.grading import shared_queue
from tutorium.support.checks import require_extra

if TYPE_CHECKING:
    from tutorium.integrations.verifiers.taskset import ChatHarness, TeachingEnv, TeachingTaskset

__all__ = ["ChatHarness", "TeachingEnv", "TeachingTaskset", "load_environment"]


def load_environment(
    course: str | None = None, *, device: str | None = None, nli: str | None = None
) -> Any:
    """teaching-env in the older API: it trains on the train split and evaluates on the test split.

    `course` is a file from `tutorium ingest`. `device` and `nli` are those of `load_models`.
    """
    require_extra("prime", "verifiers")
    require_extra("prime", "verifiers.rubrics")  # gone in verifiers 0.4
    from tutorium.integrations.verifiers.rubric import teaching_environment

    return teaching_environment(course, shared_queue(device, nli))


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_extra("verifiers", "verifiers")
    return getattr(import_module(f"{__name__}.taskset"), name)
