"""`tutorium eval --task explain`: a hosted model explains a course's passages."""

import argparse
from typing import Any

from tutorium.cli import eval_text
from tutorium.cli.eval_text import line


def run(options: argparse.Namespace) -> int:
    from tutorium.evaluation.explaining import ExplainingRun
    from tutorium.teaching import Passages

    return eval_text.run(options, ExplainingRun, Passages, _table, default_split="test")


def _table(report: dict[str, Any]) -> str:
    return "\n".join(
        [
            f"{report['model']} on explain: {report['episodes']} episodes, "
            f"{report['passages']} passages; means with 95% intervals",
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
