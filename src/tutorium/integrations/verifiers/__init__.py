"""Any environment for verifiers: a taskset for 0.4, and a loader for the API that prime 0.7.7 runs.

Both find an environment by importing the module that is named after its id, which needs one line:

    __getattr__ = exports("my-env")
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from tutorium.core import find_environment
from tutorium.support.checks import require_extra

_CLASSES = ("Harness", "Env", "Taskset")


def exports(environment: str) -> Callable[[str], object]:
    """The two APIs cannot be installed together, so each is imported only when it is asked for."""

    def find(name: str) -> object:
        if name == "__all__":
            return [*_CLASSES, "load_environment"]
        if name == "load_environment":
            return partial(load_environment, environment)
        if name not in _CLASSES:
            raise AttributeError(f"the module of {environment} has no attribute {name!r}")
        require_extra("verifiers", "verifiers")
        from tutorium.integrations.verifiers.taskset import classes_for

        return classes_for(find_environment(environment))[name]

    return find


def load_environment(environment: str, course: str | None = None, **choices: Any) -> Any:
    """In the older API. It takes the environment's choices and the grader's options."""
    require_extra("prime", "verifiers")
    require_extra("prime", "verifiers.rubrics")  # gone in verifiers 0.4
    from tutorium.integrations.verifiers.prime import PrimeEnvironment

    return PrimeEnvironment(find_environment(environment), course=course, **choices)
