"""Flags that choose the grader's models."""

import argparse
from typing import TYPE_CHECKING

from tutorium.cli.options import add_fields
from tutorium.explanation.options import GraderOptions
from tutorium.support.checks import validated

if TYPE_CHECKING:
    from tutorium.explanation import Grader
    from tutorium.explanation.backends import Models

GRADER_FIELDS = GraderOptions.model_fields


def add_models(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("the grader's models")
    add_fields(group, GRADER_FIELDS)
    return group


def grader_from(options: argparse.Namespace) -> "Grader":
    given = {name: getattr(options, name) for name in GRADER_FIELDS}
    return validated(GraderOptions, given, "the grader's options").grader()


def models_from(options: argparse.Namespace) -> "Models":
    from tutorium.explanation.backends import load_models

    return load_models(
        options.models, device=options.device, threads=options.threads, nli=options.nli
    )
