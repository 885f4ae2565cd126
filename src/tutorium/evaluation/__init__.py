"""Running tutors and reporting what they scored."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutorium.evaluation.comparing import compare
    from tutorium.evaluation.intervals import Interval, interval
    from tutorium.evaluation.tutoring import Evaluation, evaluate

__all__ = ["Evaluation", "Interval", "compare", "evaluate", "interval"]

# Loaded on first use, so that grading a file does not import the simulator and its compiler.
_HOMES = {
    "Evaluation": "tutoring",
    "Interval": "intervals",
    "compare": "comparing",
    "evaluate": "tutoring",
    "interval": "intervals",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
