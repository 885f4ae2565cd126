"""Flags that several commands share."""

import argparse
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from tutorium.core.options import Flag
from tutorium.errors import InputError
from tutorium.support.api_keys import key_in
from tutorium.support.chat import DEFAULT_TIMEOUT, ChatModel

if TYPE_CHECKING:
    from tutorium.tutoring import Scenario


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def add_fields(parser: argparse._ActionsContainer, fields: Mapping[str, FieldInfo]) -> None:
    """A flag for each field. One that is not given is None."""
    for name, field in fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        kind = next((kind for kind in (int, float) if kind in kinds), str)
        is_choice = get_origin(field.annotation) is Literal
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=kind,
            choices=get_args(field.annotation) if is_choice else None,
            metavar=flag_of(field).metavar or (None if kind is str else "N"),
            help=(field.description or "").replace("%", "%%"),
        )


def flag_of(field: FieldInfo) -> Flag:
    return next((mark for mark in reversed(field.metadata) if isinstance(mark, Flag)), Flag(""))


def add_ray(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--ray",
        metavar="ADDRESS",
        help="spread the work over a Ray cluster: HOST:PORT, auto, or local to start one",
    )


def add_force(parser: argparse._ActionsContainer) -> None:
    """For a command that writes through `tutorium.support.outputs.Outputs`."""
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace a file that this command did not write, or with an incomplete result",
    )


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


def add_hosted_model(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group(
        "hosted model (--policy llm)",
        "The key comes from OPENAI_API_KEY, and for Hugging Face from HF_TOKEN.",
    )
    group.add_argument("--model", help="default: MODEL_NAME, or gpt-4o-mini")
    group.add_argument("--base-url", metavar="URL", help="default: API_BASE_URL, or OpenAI's")
    group.add_argument("--temperature", type=float, help="default: the endpoint's")
    group.add_argument("--max-tokens", type=int, metavar="N", help="default: the endpoint's")
    add_connection(group)
    return group


def add_connection(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--api-key-var", metavar="NAME", help="another variable that holds the key")
    group.add_argument(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for each request (default: %(default)g)",
    )
    group.add_argument("--concurrency", type=int, default=8, metavar="N", help="default: 8")


def hosted_model_from(options: argparse.Namespace) -> ChatModel:
    sampling = {"temperature": options.temperature, "max_tokens": options.max_tokens}
    return chat_model(options.model, options, **sampling)


def chat_model(name: str | None, options: argparse.Namespace, **sampling: Any) -> ChatModel:
    if options.api_key_var and key_in(options.api_key_var) is None:
        # Not quoted, in case it is the key itself.
        raise InputError("--api-key-var must name an environment variable that is set")
    return ChatModel.from_environment(
        name,
        options.base_url,
        **sampling,
        timeout=options.timeout,
        key_variable=options.api_key_var,
    )
