"""Flags that several commands share."""

import argparse
import json
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from tutorium.errors import InputError

if TYPE_CHECKING:
    from tutorium.tutoring import Scenario
    from tutorium.tutors import ChatModel


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def add_ray(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--ray",
        metavar="ADDRESS",
        help="spread the work over a Ray cluster: HOST:PORT, auto, or local to start one",
    )


def refuse_overwriting(outputs: Mapping[str, str | None], inputs: Mapping[str, str | None]) -> None:
    """Each path is under the name by which the message calls it."""
    taken = {os.path.realpath(path): name for name, path in inputs.items() if path}
    for name, path in outputs.items():
        if path and (owner := taken.setdefault(os.path.realpath(path), name)) != name:
            raise InputError(f"{name} would overwrite {path}, which is also {owner}")


def add_world(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--curriculum", metavar="FILE", help="a curriculum in YAML")
    parser.add_argument("--max-steps", type=int, metavar="N", help="the budget of an episode")


def add_scenario(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--students", metavar="NAME_OR_FILE", help="a preset or a population file")
    add_world(parser)


def scenario_from(options: argparse.Namespace) -> "Scenario":
    """For a command that has `--task`, `--reward` and the flags of `add_scenario`."""
    from tutorium.tutoring import Scenario

    return Scenario(
        options.task,
        students=options.students,
        curriculum=options.curriculum,
        max_steps=options.max_steps,
        reward=options.reward,
    )


def add_hosted_model(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "hosted model (--policy llm)", "The key comes from OPENAI_API_KEY, or else HF_TOKEN."
    )
    group.add_argument("--model", help="default: MODEL_NAME, or gpt-4o-mini")
    group.add_argument("--base-url", metavar="URL", help="default: API_BASE_URL, or OpenAI's")
    group.add_argument("--temperature", type=float, help="default: the endpoint's")
    group.add_argument("--max-tokens", type=int, metavar="N", help="default: the endpoint's")
    group.add_argument("--concurrency", type=int, default=8, metavar="N", help="default: 8")


def hosted_model_from(options: argparse.Namespace) -> "ChatModel":
    from tutorium.tutors import ChatModel

    return ChatModel.from_environment(
        options.model,
        options.base_url,
        temperature=options.temperature,
        max_tokens=options.max_tokens,
    )
