"""`tutorium compare`: rank tutors across populations of students."""

import argparse
import sys
from contextlib import redirect_stdout
from itertools import pairwise
from pathlib import Path

from tutorium.cli import options as shared
from tutorium.errors import InputError
from tutorium.evaluation.comparing import DEFAULT_EPISODES, DEFAULT_TUTORS, compare
from tutorium.evaluation.comparison import Comparison
from tutorium.evaluation.plots import UNTAUGHT
from tutorium.integrations.ray import cluster_map, send_by_value
from tutorium.student import PRESETS
from tutorium.support.files import replacing
from tutorium.tutoring import TASKS
from tutorium.tutoring.tasks import DEFAULT_TASK
from tutorium.tutors.registry import find_tutor, names_a_class

_MOST_REVERSALS_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", default=DEFAULT_TASK, metavar="ID", help=", ".join(TASKS))
    parser.add_argument(
        "--policy",
        nargs="+",
        action="extend",
        metavar="NAME_OR_FILE",
        help=f"ours, weights files, or module:Class (default: {' '.join(DEFAULT_TUTORS)})",
    )
    parser.add_argument(
        "--students",
        nargs="+",
        action="extend",
        metavar="NAME_OR_FILE",
        help=f"presets or population files (default: {' '.join(PRESETS)})",
    )
    shared.add_world(parser)
    parser.add_argument(
        "--episodes",
        type=int,
        default=DEFAULT_EPISODES,
        metavar="N",
        help="for each tutor and population (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="the first episode's")
    parser.add_argument(
        "--no-vary", action="store_true", help="leave a fit's assumed parameters as they are"
    )
    parser.add_argument(
        "--out", default="compare.html", metavar="FILE", help="the page (default: %(default)s)"
    )
    shared.add_ray(parser)
    shared.add_json(parser)


def run(options: argparse.Namespace) -> int:
    if Path(options.out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out names the page, so it must end in .html, not {options.out}")
    with redirect_stdout(sys.stderr):  # a user's tutor may print
        comparison = _compare(options)
    if options.json:
        shared.print_json(comparison.to_dict())
    else:
        print(_describe(comparison))
    print(f"Wrote {options.out}", file=sys.stderr)
    return 0


def _compare(options: argparse.Namespace) -> Comparison:
    own_classes = [find_tutor(name) for name in options.policy or () if names_a_class(name)]
    with replacing(options.out) as scratch, cluster_map(options.ray) as map_tasks:
        if options.ray:
            send_by_value(*own_classes)
        comparison = compare(
            options.policy,
            options.students,
            task=options.task,
            curriculum=options.curriculum,
            max_steps=options.max_steps,
            episodes=options.episodes,
            seed=options.seed,
            vary=not options.no_vary,
            map_tasks=map_tasks,
        )
        scratch.write_text(comparison.page(), encoding="utf-8")
    return comparison


def _describe(comparison: Comparison) -> str:
    task, tutors = comparison.columns[0].scenario.task, [*comparison.tutors, UNTAUGHT]
    lines = [f"{task.id}: {len(comparison.seeds)} episodes each, best first, 95% intervals"]
    width = max(map(len, tutors))
    # Three populations side by side fit a terminal.
    for first in range(0, len(comparison.columns), 3):
        columns = comparison.columns[first : first + 3]
        cells = [
            [column.name, *(str(column.score(tutor)) for tutor in tutors)] for column in columns
        ]
        cells = [[cell.ljust(max(map(len, own))) for cell in own] for own in cells]
        rows = zip(["", *tutors], *cells, strict=True)
        lines += ["", *("  ".join([name.ljust(width), *rest]).rstrip() for name, *rest in rows)]
    lines += ["", comparison.verdict]
    lines += [
        f"  {rank.tutor} and {below.tutor} are too close to call: the lead is {rank.lead}"
        for rank, below in pairwise(comparison.ranking)
        if rank.lead and rank.lead.low <= 0
    ]
    lines += [
        f"  {reversal.population}: {reversal.winner} beats {reversal.loser} by {reversal.lead}"
        for reversal in comparison.reversals[:_MOST_REVERSALS_SHOWN]
    ]
    if len(comparison.reversals) > _MOST_REVERSALS_SHOWN:
        lines.append(f"  and {len(comparison.reversals) - _MOST_REVERSALS_SHOWN} more on the page")
    lines += [
        f"{each.population} assumes {each.parameter} = {each.shown_value}; {each.shown_trials}"
        for each in comparison.assumptions
    ]
    return "\n".join([*lines, *comparison.notes])
