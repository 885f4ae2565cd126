"""Flags that choose the grader's models."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutorium.explanation.backends import Models


def add_models(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("the grader's models")
    group.add_argument(
        "--models", metavar="FOLDER", help="default: TUTORIUM_MODELS, or the Hugging Face cache"
    )
    group.add_argument(
        "--nli",
        metavar="MODEL",
        help="large (default), base (quicker), or with the torch extra any NLI model's name",
    )
    group.add_argument("--device", help="run them on torch: auto, cpu, cuda, ...")
    group.add_argument(
        "--threads", type=int, metavar="N", help="default: OMP_NUM_THREADS, or the cores, up to 8"
    )
    return group


def models_from(options: argparse.Namespace) -> "Models":
    from tutorium.explanation.backends import load_models

    return load_models(
        options.models, device=options.device, threads=options.threads, nli=options.nli
    )
