"""Flags that several commands share."""

import argparse
import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tutorium.tutoring import Scenario
    from tutorium.tutors import ChatModel


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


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


def hosted_model_from(options: argparse.Namespace, **overrides: Any) -> "ChatModel":
    from tutorium.tutors import ChatModel

    sampling = {"temperature": options.temperature, "max_tokens": options.max_tokens}
    return ChatModel.from_environment(options.model, options.base_url, **sampling | overrides)
