"""Reading a JSON Lines file of explanations to grade, one row at a time."""

import codecs
import io
import json
from collections.abc import Iterator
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


def read_entries(path: Path) -> Iterator[Entry]:
    """An entry for every line that is not blank."""
    with path.open("rb") as raw:
        wide = raw.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        encoding, errors = ("utf-16", "replace") if wide else ("utf-8-sig", "surrogateescape")
        with io.TextIOWrapper(raw, encoding, errors) as file:
            for number, text in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), start=1):
                if len(text.rstrip("\n")) > MAX_LINE:
                    while text and not text.endswith("\n"):
                        text = file.readline(MAX_LINE)
                    yield Entry(number, problem=f"longer than the limit of {MAX_LINE:,} characters")
                # Files that were joined end to end have a byte-order mark at each seam.
                elif text := text.lstrip("\ufeff").strip():
                    yield _entry(number, text)


def _entry(line: int, text: str) -> Entry:
    try:
        data = json.loads(_repaired(text))
    except InputError as error:
        return Entry(line, problem=str(error))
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


def _repaired(text: str) -> str:
    """The line, read again as Windows-1252 if it was not UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return decode(text.encode(errors="surrogateescape"), "the line")
    return text
