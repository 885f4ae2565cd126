"""Turning bad input into messages that name the cause and the valid choices."""

import reprlib
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from numbers import Integral
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tutorium.errors import InputError, MissingExtraError

Model = TypeVar("Model", bound=BaseModel)

_MOST_CHOICES_SHOWN = 40
_MOST_PROBLEMS_SHOWN = 5
# Pydantic names Python's types and our classes, which whoever wrote the JSON or YAML never saw.
_PLAINER = {
    **dict.fromkeys(("model_type", "dict_type"), "expected a mapping, as in {name: value}"),
    **dict.fromkeys(("list_type", "tuple_type"), "expected a list, as in [a, b]"),
}
_brief = reprlib.Repr()
_brief.maxstring = 80
_brief.maxlevel = 2


def listed(names: Sequence[str], most: int = 8) -> str:
    """The first `most` names, and a count of the rest."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def unknown(kind: str, value: object, choices: Iterable[object]) -> InputError:
    """The error for a value that is not one of `choices`."""
    shown = listed([str(choice) for choice in choices], _MOST_CHOICES_SHOWN)
    remedy = f"choose from {shown}" if shown else "there is none to choose from"
    return InputError(f"unknown {kind} {_brief.repr(value)}; {remedy}")


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(
            f"{name} must be a whole number from {low} to {high}, not {_brief.repr(value)}"
        )
    return int(value)


def describe(error: ValidationError) -> str:
    """One line that names each wrong field."""
    problems = []
    for problem in error.errors()[:_MOST_PROBLEMS_SHOWN]:
        field = ".".join(str(part) for part in problem["loc"])
        message = _PLAINER.get(problem["type"], problem["msg"].removeprefix("Value error, "))
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems)


def validated(model: type[Model], data: object, origin: object) -> Model:
    """`data` as a `model`; the error says where it came from and which field is wrong."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{origin}: {describe(error)}") from error


def printable(text: str) -> str:
    """Without control characters, with which quoted text could forge or redraw a line."""
    return "".join(character if character.isprintable() else " " for character in text)


def require_extra(extra: str, *modules: str) -> None:
    """Fail with the line that installs `extra` unless all its `modules` are there."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise MissingExtraError(
            f"this needs {', '.join(missing)}. To add it to this install, run:\n"
            f'  {sys.executable} -m pip install "tutorium[{extra}]"'
        )
