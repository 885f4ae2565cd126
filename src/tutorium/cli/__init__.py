"""The `tutorium` command. A subcommand is a module with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from tutorium import __version__
from tutorium.errors import ModelError, TutoriumError
from tutorium.support.terminal import text_only

COMMANDS = {
    "demo": "run the baseline tutors, grade two explanations, hold a dialogue and write a page",
    "eval": "score a tutor or a hosted model on a task",
    "grade": "grade an explanation of a passage, or a file of them",
    "grade-reply": "grade tutors' replies in dialogues",
    "ingest": "turn documents into a course of excerpts",
    "fit": "fit a population of students to a learner log",
    "next": "choose each real learner's next item, from their answers so far",
    "train": "train a tutor with PPO",
    "export": "write a task's episodes as Parquet files for verl and SkyRL",
    "compare": "rank tutors across populations of students",
    "serve": "serve the environments and the playground",
}

EXIT_FAILURE = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


@text_only()
def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    options = _parser(chosen=arguments[0] if arguments else None).parse_args(arguments)
    try:
        status: int = options.run(options)
    except TutoriumError as error:
        print(f"tutorium {options.command}: {error}", file=sys.stderr)
        return EXIT_FAILURE if isinstance(error, ModelError) else EXIT_BAD_INPUT
    except OSError as error:  # a path that the system refuses, or else a full disk or the like
        print(f"tutorium {options.command}: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT if error.filename else EXIT_FAILURE
    except KeyboardInterrupt:
        print(f"tutorium {options.command}: interrupted", file=sys.stderr)
        return EXIT_INTERRUPTED
    return status


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tutorium", description="Train and measure AI tutors.")
    parser.add_argument("--version", action="version", version=f"tutorium {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        # Abbreviated flags would stop working as soon as a similar flag is added.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:  # importing only this one keeps `--help` quick
            module = import_module(f"tutorium.cli.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
