"""The explanation grader. docs/grader.md says what it measures and how well."""

from importlib import import_module
from typing import TYPE_CHECKING

from tutorium.explanation.grade import PASS_MARK, Finding, Grade, GradeRequest
from tutorium.explanation.subjects import METRICS, SUBJECTS

if TYPE_CHECKING:
    from tutorium.explanation.grader import GRADER_VERSION, Grader
    from tutorium.explanation.reading import reading_level

__all__ = [
    "GRADER_VERSION",
    "METRICS",
    "PASS_MARK",
    "SUBJECTS",
    "Finding",
    "Grade",
    "GradeRequest",
    "Grader",
    "reading_level",
]

_HEAVY = {"GRADER_VERSION": "grader", "Grader": "grader", "reading_level": "reading"}


def __getattr__(name: str) -> object:
    # Loading a course needs only the subjects, and should not pay for the grader's imports.
    if name in _HEAVY:
        return getattr(import_module(f"{__name__}.{_HEAVY[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
