"""What `tutorium eval` does for either task in which a hosted model writes text."""

import argparse
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutorium.cli import EXIT_FAILURE
from tutorium.cli.model_options import add_models
from tutorium.cli.options import hosted_model_from, print_json, refuse_overwriting
from tutorium.errors import InputError
from tutorium.evaluation.intervals import Interval
from tutorium.evaluation.journal import Journal
from tutorium.support.files import replacing

if TYPE_CHECKING:
    from tutorium.evaluation.explaining import ExplainingRun
    from tutorium.evaluation.lessons import LessonRun


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "explanations (--task explain or lesson)",
        "A run that stops goes on when you repeat its command.",
    )
    group.add_argument("--course", metavar="FILE", help="from `tutorium ingest`; default: bundled")
    group.add_argument(
        "--split", choices=["train", "test", "all"], help="default: test, and all for lesson"
    )
    group.add_argument("--out", metavar="FILE", help="write each episode and its score as JSONL")
    add_models(parser)


def run(
    options: argparse.Namespace,
    run_class: "Callable[..., ExplainingRun | LessonRun]",
    load: Callable[[str | None, str | None], object],
    table: Callable[[dict[str, Any]], str],
    default_split: str,
) -> int:
    """`load` turns a course and a split into what `run_class` plays."""
    if options.policy != "llm":
        raise InputError(
            f"the task {options.task} needs --policy llm; {options.policy} writes no text"
        )
    inputs = {f"--{flag}": getattr(options, flag) for flag in ("course", "curriculum", "students")}
    refuse_overwriting({"--out": options.out}, inputs)
    from tutorium.explanation import Grader

    split = options.split or default_split
    material = load(options.course, None if split == "all" else split)
    with ExitStack() as stack:
        scratch = stack.enter_context(replacing(options.out)) if options.out else None
        work = run_class(
            stack.enter_context(closing(hosted_model_from(options))),
            material,
            Grader(
                folder=options.models,
                device=options.device,
                threads=options.threads,
                nli=options.nli,
            ),
            episodes=options.episodes,
            seed=options.seed,
            concurrency=options.concurrency,
            journal_folder=scratch.parent if scratch else Path(),
        )
        if work.journal.episodes:
            _say(f"going on from {work.journal.path}; delete it to start again")
        try:
            evaluation = work.run()
        except BaseException:
            _leave(work.journal)
            raise
        if scratch:
            with scratch.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(row) + "\n" for row in evaluation.rows())

    report = evaluation.to_dict() | {"course": options.course or "bundled", "split": split}
    if options.json:
        print_json(report)
    else:
        print(table(report))
    if failures := evaluation.failures:
        _say(f"{len(failures)} failed and are not scored; the first: {failures[0].error}")
        _leave(work.journal)
        return EXIT_FAILURE
    work.journal.discard()
    return 0


def line(label: str, bounds: dict[str, float], note: str = "") -> str:
    return f"  {label:<21}{Interval(**bounds)}{note}"


def _leave(journal: Journal) -> None:
    if journal.episodes:
        _say(f"the replies so far are in {journal.path}; repeat the command to go on")
    else:
        journal.discard()


def _say(message: str) -> None:
    print(f"tutorium eval: {message}", file=sys.stderr)
