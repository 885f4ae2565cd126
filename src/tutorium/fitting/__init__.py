"""Learner logs in, a population of simulated students out. docs/fitting.md is the manual."""

from typing import TYPE_CHECKING

from tutorium.support.checks import require_extra
from tutorium.support.lazy import lazy_names

if TYPE_CHECKING:
    from tutorium.fitting.logs import LogFormat
    from tutorium.fitting.report import report_page
    from tutorium.fitting.results import Fit, fit

__all__ = ["Fit", "LogFormat", "fit", "report_page"]

_find = lazy_names(__name__, Fit="results", LogFormat="logs", fit="results", report_page="report")


def __getattr__(name: str) -> object:
    """Following a learner with a fitted file uses this package too, and needs no extra."""
    if name in __all__:
        require_extra("fit", "pandas", "scipy")
    return _find(name)
