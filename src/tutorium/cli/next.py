"""`tutorium next`: each learner's next item, from their answers so far."""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from tutorium.cli.layout import wrapped
from tutorium.cli.log_options import add_log_format, log_format_from
from tutorium.cli.options import add_force, add_json, print_json
from tutorium.errors import InputError
from tutorium.evaluation.tutoring import versions
from tutorium.learners import Recommendation, Recommender, clock
from tutorium.learners.class_page import class_page
from tutorium.learners.recommender import DEFAULT_REPEAT_AFTER
from tutorium.support.outputs import Kind, Outputs
from tutorium.support.progress import progress_bar

FORMAT = 1
PAGE = Kind.page("a page from `tutorium next`", "The class by skill: [^<]*")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="the learners' answers so far")
    parser.add_argument("--students", required=True, metavar="FILE", help="from `tutorium fit`")
    parser.add_argument(
        "--learner",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="only these; a name that the log lacks is a new learner",
    )
    parser.add_argument(
        "--policy", metavar="NAME_OR_FILE", help="any tutor (default: the item that teaches most)"
    )
    parser.add_argument("--pool", metavar="FILE", help="the items allowed (default: all fitted)")
    repeats = parser.add_mutually_exclusive_group()
    repeats.add_argument(
        "--repeat-after",
        type=int,
        default=DEFAULT_REPEAT_AFTER,
        metavar="N",
        help="other answers before an item may come again (default: %(default)s)",
    )
    repeats.add_argument("--no-repeats", action="store_true", help="never give an item again")
    parser.add_argument(
        "--now", metavar="TIME", help="a time, or latest for the log's (default: the present)"
    )
    parser.add_argument("--report", metavar="PAGE.html", help="write the class by skill")
    add_force(parser)
    add_json(parser)
    add_log_format(parser, "By default, as the fitted log was read.")


def run(options: argparse.Namespace) -> int:
    inputs = [options.log, options.students, options.pool, options.skill_map, options.policy]
    with Outputs(inputs=inputs, force=options.force) as outputs:
        scratch = outputs.claim(options.report, PAGE) if options.report else None
        with redirect_stdout(sys.stderr):  # a user's tutor may print
            chosen, as_of, log = _recommend(options)
        if scratch:
            scratch.write_text(class_page(Path(options.log).name, chosen, as_of), encoding="utf-8")
    if options.json:
        learners = [each.to_dict() for each in chosen]
        about = {"now": as_of, "policy": options.policy, "log": log, "versions": versions()}
        print_json({"format": FORMAT, "learners": learners} | about)
    else:
        _print_text(chosen, as_of, log)
    if options.report:
        print(f"Wrote {options.report}", file=sys.stderr)
    return 0


def _recommend(
    options: argparse.Namespace,
) -> tuple[list[Recommendation], str | None, dict[str, Any] | None]:
    log_format = log_format_from(options)  # first, since it asks for the extra
    from tutorium.learners.class_log import ClassLog

    repeat_after = None if options.no_repeats else options.repeat_after
    recommender = Recommender(options.students, policy=options.policy, repeat_after=repeat_after)
    log = ClassLog(recommender.bank, options.log, log_format)
    if log.summary is None and not options.learner:
        raise InputError(f"{options.log} has no answers yet. Name new learners with --learner")
    pool, now, chosen = log.pool(options.pool), log.moment(options.now), []
    count = len(options.learner) or (log.summary or {}).get("students")
    with progress_bar("choosing", count, "learner") as bar:
        for learner in log.learners(options.learner, until=now):
            chosen.append(recommender.choose(learner, now, pool))
            bar.update()
    return chosen, None if now is None else clock.shown(now), log.summary


def _print_text(
    chosen: list[Recommendation], as_of: str | None, log: dict[str, Any] | None
) -> None:
    from tutorium.fitting.report import describe_log

    for each in chosen:
        item = f"item {each.item}" if each.item else "any item" if each.skill else "nothing"
        print(wrapped(f"{each.student}: {item}" + f" ({each.skill})" * bool(each.skill)))
        print(wrapped(each.reason, "  "))
    if log:
        lines = [*describe_log(log), *[f"as of {as_of} (--now)"] * bool(as_of)]
        print(f"\n{log['file']}:", *(wrapped(line, "  ") for line in lines), sep="\n")
