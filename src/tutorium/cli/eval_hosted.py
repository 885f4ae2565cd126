"""`tutorium eval --policy llm`: a hosted model plays any task."""

import argparse
import json
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from tutorium.cli import EXIT_FAILURE
from tutorium.cli.model_options import grader_from
from tutorium.cli.options import hosted_model_from, print_json
from tutorium.core import Setup
from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import Json
from tutorium.evaluation import format_1
from tutorium.evaluation.hosted import HostedRun
from tutorium.evaluation.intervals import Interval
from tutorium.support.journal import Journal
from tutorium.support.outputs import Kind, Outputs

EPISODES = Kind.rows(
    "a file of episodes from `tutorium eval`",
    lambda row: row.keys() >= {"format", "id", "model", "versions"},
)


def run(options: argparse.Namespace, spec: type[AnyEnvironment], choices: Json) -> int:
    files = [choices[name] for name in spec.options.model_fields if isinstance(choices[name], str)]
    with ExitStack() as stack:
        outputs = stack.enter_context(Outputs(inputs=files, force=options.force))
        scratch = outputs.claim(options.out, EPISODES) if options.out else None
        setup = Setup(spec, "test", **choices)
        work = HostedRun(
            stack.enter_context(closing(hosted_model_from(options))),
            setup,
            grader_from(options) if spec.graded else None,
            episodes=options.episodes,
            seed=options.seed,
            concurrency=options.concurrency,
        )
        folder = scratch.parent if scratch else Path()
        journal = stack.enter_context(Journal.named_by_job(folder, "eval", work.job, options.out))
        format_1.adopt_evaluation(journal, work.job, choices, work.versions)
        if journal.is_begun:
            _say(f"going on from {journal.path}; delete it to start again")
        try:
            report = work.run(journal)
            failures = report.failures
            if scratch:
                with scratch.open("w", encoding="utf-8") as file:
                    file.writelines(json.dumps(row) + "\n" for row in report.rows())
                if failures and outputs.would_lose_rows(scratch):
                    outputs.withdraw(scratch)
                    _say(
                        f"{options.out} is kept, as this result is incomplete; --force replaces it"
                    )
            outputs.finish()
            if not failures:
                journal.discard()
        finally:
            if journal.is_begun:
                _say(f"the replies so far are in {journal.path}; repeat the command to go on")

    if options.json:
        print_json(report.to_dict())
    else:
        print(_table(report.to_dict(), setup))
    if failures:
        _say(f"{len(failures)} failed and are not scored; the first: {failures[0].error}")
    return EXIT_FAILURE if failures else 0


def _table(report: Json, setup: Setup) -> str:
    environment = setup.environment
    count = f"{environment.unit or 'episode'}s"
    shown = [*environment.settings(setup.reset), *dict.fromkeys(("episodes", count))]
    lines = [
        f"{report['model']} on {report['task']}: means with 95% intervals",
        ", ".join(f"{name}: {report[name]}" for name in shown),
        _line("score", report["score"], f"  (untaught: {report['untaught_score']:.3f})"),
        _line("return", report["return"]),
        "By metric",
        *(_line(name, bounds) for name, bounds in report["metrics"].items()),
    ]
    if environment.group:
        parts = report[f"{environment.group}s"].items()
        lines.append(f"By {environment.group}")
        lines += (_line(name, part["score"], f"  n = {part[count]}") for name, part in parts)
    if report.get("split") == "test":
        lines.append("Only held-out material was used; --split all takes the rest too.")
    if report.get("split") == "all":
        lines.append("Training material was used too; --split test takes only what is held out.")
    if report["cut_off"]:
        lines.append(f"Answers cut off by the limit on tokens: {report['cut_off']}")
    return "\n".join(lines)


def _line(label: str, bounds: dict[str, float], note: str = "") -> str:
    return f"  {label:<21}{Interval(**bounds)}{note}"


def _say(message: str) -> None:
    print(f"tutorium eval: {message}", file=sys.stderr)
