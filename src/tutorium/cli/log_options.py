"""The flags that say how to read a learner log."""

import argparse
from dataclasses import fields
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutorium.fitting import LogFormat

_COLUMNS = {
    "student": "who answered",
    "skill": "what the question practises",
    "correct": "1 or 0, true or false, or a score",
    "item": "which question it was, or none",
    "time": "a date or a number, or none",
    "order": "a number that orders answers but is no time",
    "subject": "groups the skills into subjects (default: one subject)",
}


def add_log_format(parser: argparse.ArgumentParser, note: str) -> None:
    group = parser.add_argument_group("reading the log", note)
    for role, meaning in _COLUMNS.items():
        group.add_argument(f"--{role}-column", metavar="NAME", help=meaning)
    group.add_argument("--skill-map", metavar="FILE", help="a table of each item and its skill")
    group.add_argument("--skill-separator", metavar="TEXT", help="between skills (default: ~~)")
    group.add_argument(
        "--pass-mark", type=float, metavar="SCORE", help="the least right score (default: 1)"
    )
    group.add_argument("--date-order", metavar="ORDER", help="day-first or month-first")
    group.add_argument("--time-unit", metavar="UNIT", help="of numbers: ns, us, ms, s, min, h or d")
    group.add_argument("--sheet", metavar="NAME", help="of a workbook that has several logs")


def log_format_from(options: argparse.Namespace) -> "LogFormat":
    from tutorium.fitting import LogFormat

    given = {each.name: getattr(options, each.name) for each in fields(LogFormat)}
    return LogFormat(**{name: value for name, value in given.items() if value is not None})
