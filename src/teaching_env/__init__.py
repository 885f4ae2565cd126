"""The module that verifiers and prime import for the id `teaching-env`."""

from typing import TYPE_CHECKING

from tutorium.integrations import verifiers as _adapter
from tutorium.integrations.verifiers import load_environment

if TYPE_CHECKING:
    from tutorium.integrations.verifiers import ChatHarness, TeachingEnv, TeachingTaskset

__all__ = ["ChatHarness", "TeachingEnv", "TeachingTaskset", "load_environment"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_adapter, name)
