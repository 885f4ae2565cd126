"""`tutorium eval --task explain`: a hosted model explains a course's passages."""

import argparse
from typing import Any

from tutorium.cli import eval_text
from tutorium.cli.eval_text import line
from tutorium.errors import InputError


def run(options: argparse.Namespace) -> int:
    from tutorium.evaluation.explaining import ExplainingRun
    from tutorium.teaching import Passages

    for flag in ("students", "curriculum", "max_steps"):
        if getattr(options, flag) is not None:
            name = flag.replace("_", "-")
            raise InputError(f"--{name} does not apply to explain, which has no simulated student")
    return eval_text.run(options, ExplainingRun, Passages, _table, default_split="test")


def _table(report: dict[str, Any]) -> str:
    hint = "" if report["split"] == "all" else " (--split all takes every passage)"
    return "\n".join(
        [
            f"{report['model']} on explain: means with 95% intervals",
            f"course: {report['course']}, split: {report['split']}{hint}",
            f"episodes: {report['episodes']}, passages: {report['passages']}",
            line("score", report["score"]),
            "By metric",
            *(line(name, bounds) for name, bounds in report["metrics"].items()),
            "By subject",
            *(
                line(name, part["score"], f"  n = {part['passages']}")
                for name, part in report["subjects"].items()
            ),
        ]
    )
