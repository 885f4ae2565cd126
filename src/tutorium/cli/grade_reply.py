"""`tutorium grade-reply`: a file of tutors' replies, each in its dialogue."""

import argparse
from dataclasses import asdict

from tutorium.cli.options import add_fields, add_force, add_json, print_json
from tutorium.dialogue.batch import grade_replies
from tutorium.dialogue.options import ReaderOptions
from tutorium.support.checks import validated


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--batch",
        required=True,
        metavar="IN",
        help="JSON Lines with id, history and reply, and optionally problem and solution",
    )
    parser.add_argument(
        "--out", required=True, metavar="OUT", help="the grades; an unfinished run is continued"
    )
    parser.add_argument("--restart", action="store_true", help="discard an unfinished run")
    add_json(parser)
    add_force(parser)
    add_fields(parser.add_argument_group("the reader's models"), ReaderOptions.model_fields)


def run(options: argparse.Namespace) -> int:
    given = {name: getattr(options, name) for name in ReaderOptions.model_fields}
    reader = validated(ReaderOptions, given, "the reader's options").reader()
    summary = grade_replies(
        options.batch, options.out, reader, restart=options.restart, force=options.force
    )
    if options.json:
        print_json(asdict(summary))
        return 0
    print(f"Graded {summary.rows - summary.errors} of {summary.rows} replies into {options.out}")
    print("Means: " + ", ".join(f"{name} {mean:.2f}" for name, mean in summary.means.items()))
    if summary.errors:
        print(f"{summary.errors} could not be graded; the first: {summary.first_error}")
    return 0
