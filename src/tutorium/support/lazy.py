"""A package's names that are imported on first use."""

from collections.abc import Callable
from importlib import import_module


def lazy_names(package: str, **homes: str) -> Callable[[str], object]:
    """The `__getattr__` of a package. `homes` gives the submodule that holds each name."""

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return find
