"""Running tutors and reporting what they scored."""

from typing import TYPE_CHECKING

from tutorium.support.lazy import lazy_names

if TYPE_CHECKING:
    from tutorium.evaluation.compare_tutors import compare
    from tutorium.evaluation.intervals import Interval, interval
    from tutorium.evaluation.tutoring import Evaluation, evaluate

__all__ = ["Evaluation", "Interval", "compare", "evaluate", "interval"]

# Loaded on first use, so that grading a file does not import the simulator and its compiler.
__getattr__ = lazy_names(
    __name__,
    Evaluation="tutoring",
    Interval="intervals",
    compare="compare_tutors",
    evaluate="tutoring",
    interval="intervals",
)
