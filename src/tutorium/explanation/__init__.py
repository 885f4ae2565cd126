"""The explanation grader. docs/grader.md says what it measures and how well."""

from typing import TYPE_CHECKING

from tutorium.explanation.grade import PASS_MARK, Finding, Grade, GradeRequest
from tutorium.explanation.subjects import METRICS, SUBJECTS
from tutorium.explanation.truth.key import AnswerKey
from tutorium.support.lazy import lazy_names

if TYPE_CHECKING:
    from tutorium.explanation.grader import GRADER_VERSION, Grader
    from tutorium.explanation.text.readability import reading_level
    from tutorium.explanation.truth.judge import Judge

__all__ = [
    "GRADER_VERSION",
    "METRICS",
    "PASS_MARK",
    "SUBJECTS",
    "AnswerKey",
    "Finding",
    "Grade",
    "GradeRequest",
    "Grader",
    "Judge",
    "reading_level",
]

# Loading a course needs only the subjects, and should not pay for the grader's imports.
__getattr__ = lazy_names(
    __name__,
    GRADER_VERSION="grader",
    Grader="grader",
    Judge="truth.judge",
    reading_level="text.readability",
)
