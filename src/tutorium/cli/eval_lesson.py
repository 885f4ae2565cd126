"""`tutorium eval --task lesson`: a hosted model teaches whole lessons."""

import argparse
from functools import partial
from typing import Any

from tutorium.cli import eval_text
from tutorium.cli.eval_text import line


def run(options: argparse.Namespace) -> int:
    from tutorium.evaluation.lessons import LessonRun
    from tutorium.lesson import Lessons

    load = partial(
        Lessons, curriculum=options.curriculum, students=options.students, turns=options.max_steps
    )
    return eval_text.run(options, LessonRun, load, _table, default_split="all")


def _table(report: dict[str, Any]) -> str:
    return "\n".join(
        [
            f"{report['model']} on lesson: {report['episodes']} episodes of {report['turns']} "
            f"turns, {report['students']} students; means with 95% intervals",
            line("score", report["score"], f"  (untaught: {report['untaught_score']:.3f})"),
            line("return", report["return"]),
            *(line(name, bounds) for name, bounds in report["metrics"].items()),
        ]
    )
