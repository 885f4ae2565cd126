"""Reading a JSON Lines file of explanations to grade."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tutorium.course.excerpt import named_subject
from tutorium.errors import InputError
from tutorium.support.checks import describe
from tutorium.support.files import decode

MAX_LINE = 10_000_000  # characters


class Row(BaseModel):
    """Other fields are ignored, so that a data set can be graded as it is."""

    source: str
    response: str
    subject: str | None = None
    concepts: list[str] | None = None
    prerequisites: list[tuple[str, str]] | None = None


@dataclass(frozen=True)
class Entry:
    """A line of the file: its row, or else what is wrong with it."""

    line: int
    id: str | int | None = None
    row: Row | None = None
    problem: str = ""


def read_lines(path: Path) -> list[str]:
    if path.exists() and not path.is_file():
        raise InputError(f"cannot read {path}: it is not a regular file")
    try:
        # Not splitlines(), which also cuts at separators that JSON allows inside a string.
        return decode(path.read_bytes(), path).split("\n")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def entries_in(lines: Iterable[str]) -> Iterator[Entry]:
    """An entry for every line that is not blank."""
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE:
            yield Entry(number, problem=f"longer than the limit of {MAX_LINE:,} characters")
        # Files that were joined end to end have a byte-order mark at each seam.
        elif text := line.lstrip("\ufeff").strip():
            yield _entry(number, text)


def _entry(line: int, text: str) -> Entry:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        return Entry(line, problem=f"not JSON (column {error.colno}: {error.msg})")
    except (ValueError, RecursionError):
        return Entry(line, problem="its JSON is nested too deeply or has too long a number")
    if not isinstance(data, dict):
        return Entry(line, problem="not a JSON object")
    identifier = data.get("id")
    if isinstance(identifier, float) and identifier.is_integer():
        identifier = int(identifier)  # as pandas writes a column of whole numbers with a gap
    if not isinstance(identifier, str | int) or isinstance(identifier, bool):
        return Entry(line, problem="id: a string or a whole number is required")
    try:
        return Entry(line, identifier, Row.model_validate(data | {"subject": named_subject(data)}))
    except ValidationError as error:
        return Entry(line, identifier, problem=describe(error))
