"""`tutorium fit`: a learner log in, a population of students out."""

import argparse
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import fields
from typing import TYPE_CHECKING

from tutorium.cli.options import add_json, print_json, refuse_overwriting
from tutorium.errors import InputError
from tutorium.support.files import replacing

if TYPE_CHECKING:
    from tutorium.fitting import Fit

_COLUMNS = {
    "student": "who answered",
    "skill": "what the question practises",
    "correct": "1 or 0, true or false, or a score",
    "item": "which question it was",
    "time": "a date or a number",
    "order": "a number that orders answers but is no time",
    "subject": "groups the skills into subjects (default: one subject)",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="a plain, ASSISTments, DataShop or pyBKT log")
    parser.add_argument("--out", required=True, metavar="STUDENTS.json", help="the population")
    parser.add_argument(
        "--test", metavar="LOG", help="score on this log (default: on a fifth of the students)"
    )
    parser.add_argument(
        "--predictions", metavar="FILE", help="write a CSV with the chance p of each test row"
    )
    parser.add_argument(
        "--report", metavar="PAGE.html", help="the report (default: beside the population)"
    )
    add_json(parser)
    group = parser.add_argument_group("reading the log", "Usual headers need no flag.")
    for role, meaning in _COLUMNS.items():
        group.add_argument(f"--{role}-column", metavar="NAME", help=meaning)
    group.add_argument(
        "--skill-separator", default="~~", metavar="TEXT", help="between skills (default: ~~)"
    )
    group.add_argument(
        "--pass-mark", type=float, metavar="SCORE", help="the least right score (default: 1)"
    )
    group.add_argument("--date-order", metavar="ORDER", help="day-first or month-first")
    group.add_argument("--time-unit", metavar="UNIT", help="of numbers: ns, us, ms, s, min, h or d")


def run(options: argparse.Namespace) -> int:
    from tutorium.fitting import LogFormat, fit, report_page

    outputs = _outputs(options)
    log_format = LogFormat(**{each.name: getattr(options, each.name) for each in fields(LogFormat)})
    with ExitStack() as stack:
        scratch = {name: stack.enter_context(replacing(path)) for name, path in outputs.items()}
        result = fit(options.log, test=options.test, log_format=log_format)
        result.save(scratch["out"])
        scratch["report"].write_text(report_page(result), encoding="utf-8")
        if options.predictions and result.predictions is not None:
            table = _prediction_table(result.predictions.tolist())
            scratch["predictions"].write_text(table, encoding="utf-8")
    if options.json:
        print_json(result.summary() | outputs)
    else:
        _print_summary(result)
        print(f"Wrote {', '.join(outputs.values())}.")
    return 0


def _outputs(options: argparse.Namespace) -> dict[str, str]:
    if options.predictions and not options.test:
        raise InputError("--predictions needs --test, the log whose rows are predicted")
    outputs = {
        "out": options.out,
        "report": options.report or f"{options.out.removesuffix('.json')}.html",
    }
    if options.predictions:
        outputs["predictions"] = options.predictions
    refuse_overwriting(
        {f"--{name}": path for name, path in outputs.items()},
        {"the log": options.log, "--test": options.test},
    )
    return outputs


def _prediction_table(chances: list[float]) -> str:
    """The versions are columns, since CSV has no comments."""
    from tutorium.evaluation.tutoring import versions

    made_with = versions()
    names, values = ",".join(made_with), ",".join(made_with.values())
    rows = (f"{row},{p},{values}\n" for row, p in enumerate(chances, 1))
    return f"row,p,{names}\n" + "".join(rows)


def _print_summary(result: "Fit") -> None:
    from tutorium.fitting.report import PREDICTORS, describe_held_out, describe_log, duration

    for log in filter(None, (result.log, result.test_log)):
        print(f"{log['file']}: " + "\n  ".join(describe_log(log)))
    print(describe_held_out(result))
    if result.held_out:
        print(f"  {'':<16}{'AUC':>6}{'log loss':>10}{'calibration error':>19}")
        for key, label in PREDICTORS.items():
            scores = result.held_out[key]
            auc = "none" if scores["auc"] is None else f"{scores['auc']:.3f}"
            print(
                f"  {label:<16}{auc:>6}{scores['log_loss']:>10.3f}"
                f"{scores['calibration_error']:>19.3f}"
            )
    if (gap := result.learning_curves["mean_gap"]) is not None:
        print(f"Real and simulated learning curves lie {gap:.3f} apart on average.")
    if seconds := result.population.step_seconds:
        print(f"One step stands for {duration(seconds)}, breaks included.")
    print("The log cannot identify these, so they are assumed:")
    by_reason = defaultdict(list)
    for name, reason in result.unidentified.items():
        by_reason[reason].append("memory (no forgetting)" if name == "memory" else name)
    for reason, names in by_reason.items():
        print(f"  {', '.join(names)}: {reason}")
