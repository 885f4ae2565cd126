"""Learner logs in, a population of simulated students out. docs/fitting.md is the manual."""

from tutorium.support.checks import require_extra

require_extra("fit", "pandas", "scipy")

from tutorium.fitting.logs import LogFormat  # noqa: E402
from tutorium.fitting.report import report_page  # noqa: E402
from tutorium.fitting.results import Fit, fit  # noqa: E402

__all__ = ["Fit", "LogFormat", "fit", "report_page"]
