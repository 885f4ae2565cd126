"""`tutorium compare`: rank tutors across populations of students."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack, redirect_stdout
from itertools import groupby, pairwise
from pathlib import Path

from tutorium.cli import options as shared
from tutorium.cli.layout import WIDTH, table, wrapped
from tutorium.errors import InputError
from tutorium.evaluation.compare_tutors import DEFAULT_EPISODES, DEFAULT_TUTORS, compare
from tutorium.evaluation.comparison import Comparison
from tutorium.evaluation.plots import UNTAUGHT
from tutorium.integrations.ray import cluster_map, send_by_value
from tutorium.student import PRESETS
from tutorium.support.outputs import Kind, Outputs
from tutorium.tutoring import TASKS
from tutorium.tutoring.tasks import DEFAULT_TASK
from tutorium.tutors.registry import find_tutor, names_a_class

PAGE = Kind.page("a page from `tutorium compare`", "Tutors on [^<]*")
_MOST_REVERSALS_SHOWN = 10
_CELL = len("0.000 [0.000, 0.000]")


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
    shared.add_force(parser)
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
    inputs = [*(options.policy or ()), *(options.students or ()), options.curriculum]
    with ExitStack() as stack:
        outputs = stack.enter_context(Outputs(inputs=inputs, force=options.force))
        scratch = outputs.claim(options.out, PAGE)
        map_tasks = stack.enter_context(cluster_map(options.ray))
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
    """The verdict, then what it rests on, within a terminal's width."""
    findings = [
        f"{rank.tutor} and {below.tutor} are too close to call: the lead is {rank.lead}"
        for rank, below in pairwise(comparison.ranking)
        if rank.lead and rank.lead.low <= 0
    ]
    findings += [
        f"{reversal.population}: {reversal.winner} beats {reversal.loser} by {reversal.lead}"
        for reversal in comparison.reversals[:_MOST_REVERSALS_SHOWN]
    ]
    if (more := len(comparison.reversals) - _MOST_REVERSALS_SHOWN) > 0:
        findings.append(f"and {more} more on the page")
    task = comparison.columns[0].scenario.task
    lines = [
        wrapped(comparison.verdict),
        *(wrapped(finding, "  ") for finding in findings),
        "",
        wrapped(f"{task.id}: {len(comparison.seeds)} episodes each, best first, 95% intervals"),
        *_scores(comparison),
    ]
    for population, assumed in groupby(comparison.assumptions, lambda each: each.population):
        lines += ["", wrapped(f"{population} assumes:")]
        lines += [
            wrapped(f"{a.parameter} = {a.shown_value}; {a.shown_trials}", "  ") for a in assumed
        ]
    return "\n".join([*lines, *map(wrapped, comparison.notes)])


def _scores(comparison: Comparison) -> Iterator[str]:
    """Of the populations that were asked for. The page has their variations."""
    tutors = [*comparison.tutors, UNTAUGHT]
    width = min(max(map(len, tutors)), WIDTH - _CELL - 2)
    abreast = (WIDTH - width) // (_CELL + 2)
    for first in range(0, len(comparison.populations), abreast):
        columns = comparison.populations[first : first + abreast]
        rows = [["", *(column.name for column in columns)]]
        rows += [[tutor, *(str(column.score(tutor)) for column in columns)] for tutor in tutors]
        yield ""
        yield from table(rows, [width, *[_CELL] * len(columns)])
