"""`tutorium fit`: a learner log in, a population of students out."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from tutorium.cli.log_options import add_log_format, log_format_from
from tutorium.cli.options import add_force, add_json, print_json
from tutorium.errors import InputError
from tutorium.student.population import MAX_BYTES
from tutorium.support.durations import duration
from tutorium.support.files import read_bytes
from tutorium.support.journal import digest
from tutorium.support.outputs import Kind, Outputs

if TYPE_CHECKING:
    from tutorium.fitting import Fit


def _is_fitted(path: Path) -> bool:
    try:
        content = json.loads(read_bytes(path, max_bytes=MAX_BYTES))
        written = content["provenance"].pop("digest", None)  # format 1 has none
        return "unidentified" in content["provenance"] and written in (None, digest(content))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False


KINDS = {
    "out": Kind("an unedited population from `tutorium fit`", _is_fitted),
    "report": Kind.page("a report from `tutorium fit`", "Students fitted to [^<]*"),
    "predictions": Kind.starting(
        "a table of predictions from `tutorium fit`", rb"row,p,tutorium,environment\r?\n"
    ),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "log", metavar="LOG", help="answers or a quiz's export, as text, a workbook or Parquet"
    )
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
    add_force(parser)
    add_json(parser)
    add_log_format(parser, "Usual headers need no flag.")


def run(options: argparse.Namespace) -> int:
    from tutorium.fitting import fit, report_page

    outputs = _outputs(options)
    inputs = [options.log, options.test, options.skill_map]
    with Outputs(inputs=inputs, force=options.force) as files:
        scratch = {name: files.claim(path, KINDS[name]) for name, path in outputs.items()}
        result = fit(options.log, test=options.test, log_format=log_format_from(options))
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
    return outputs


def _prediction_table(chances: list[float]) -> str:
    """The versions are columns, since CSV has no comments."""
    from tutorium.evaluation.tutoring import versions

    made_with = versions()
    names, values = ",".join(made_with), ",".join(made_with.values())
    rows = (f"{row},{p},{values}\n" for row, p in enumerate(chances, 1))
    return f"row,p,{names}\n" + "".join(rows)


def _print_summary(result: "Fit") -> None:
    from tutorium.fitting.report import PREDICTORS, describe_held_out, describe_log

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
    print("The log cannot identify these, so they are assumed, and `compare` varies them:")
    by_reason = defaultdict(list)
    for name, reason in result.unidentified.items():
        by_reason[reason].append(name)
    for reason, names in by_reason.items():
        print(f"  {', '.join(names)}: {reason}")
