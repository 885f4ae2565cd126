"""How a model's answer becomes an action."""

import json
import re
from typing import Any

from pydantic import BaseModel

from tutorium.errors import InputError

_FLAT_OBJECT = re.compile(r"\{[^{}]*\}")
_NUMBER = re.compile(r"-?[0-9]{1,18}")


def text_field(kind: type[BaseModel]) -> str | None:
    """The action's field, if it has only one and that is text. The whole answer then fills it."""
    (name, field), *others = kind.model_fields.items()
    return name if field.annotation is str and not others else None


def format_of(kind: type[BaseModel]) -> str:
    if name := text_field(kind):
        return f"Write your {name} as plain text."
    fields = kind.model_fields.items()
    example = {name: "..." if field.annotation is str else 0 for name, field in fields}
    return f"Reply with one JSON object and nothing else:\n{json.dumps(example)}"


def action_in(answer: str, kind: type[BaseModel]) -> dict[str, Any]:
    """The text itself, or else its last JSON object, inside any prose or code fence."""
    if name := text_field(kind):
        return {name: answer}
    objects = _FLAT_OBJECT.findall(answer)
    if not objects:
        raise InputError("the reply holds no JSON object")
    try:
        given = json.loads(objects[-1])
    except (ValueError, RecursionError) as error:
        raise InputError(f"the reply's JSON is malformed: {error}") from error
    # Models often add their reason, or quote a number; neither changes what they chose.
    chosen = {name: given[name] for name in kind.model_fields if name in given}
    for name, value in chosen.items():
        is_quoted = isinstance(value, str) and _NUMBER.fullmatch(value)
        if is_quoted and kind.model_fields[name].annotation is int:
            chosen[name] = int(value)
    return chosen
