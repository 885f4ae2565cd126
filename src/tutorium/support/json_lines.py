"""Reading a user's JSON Lines file, one row at a time."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tutorium.errors import InputError
from tutorium.support.files import decode

MAX_LINE = 10_000_000  # characters
NO_ID = "id: a string or a whole number is required"
_NO_ROW = ("#", "//", "```")  # a comment, or the fence around rows pasted from a chat


def read_objects(path: Path) -> Iterator[tuple[int, dict[str, Any] | str]]:
    """For every line that is meant as a row: its number, and its object or what is wrong."""
    try:
        raw = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    with raw:
        encoding = json.detect_encoding(raw.peek(4))
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        with io.TextIOWrapper(raw, encoding, errors) as file:
            for number, text in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), start=1):
                if len(text.rstrip("\n")) > MAX_LINE:
                    while text and not text.endswith("\n"):
                        text = file.readline(MAX_LINE)
                    yield number, f"longer than the limit of {MAX_LINE:,} characters"
                # Files that were joined end to end have a byte-order mark at each seam.
                elif (text := text.lstrip("\ufeff").strip()) and not text.startswith(_NO_ROW):
                    yield number, _object(text)


def row_id(row: dict[str, Any]) -> str | int | None:
    identifier = row.get("id")
    if isinstance(identifier, float) and identifier.is_integer():
        return int(identifier)  # as pandas writes a column of whole numbers with a gap
    is_valid = isinstance(identifier, str | int) and not isinstance(identifier, bool)
    return identifier if is_valid else None


def _object(text: str) -> dict[str, Any] | str:
    try:
        data = json.loads(decode(text.encode(errors="surrogateescape"), "the line"))
    except InputError as error:
        return str(error)
    except json.JSONDecodeError as error:
        return f"not JSON (column {error.colno}: {error.msg})"
    except (ValueError, RecursionError):
        return "its JSON is nested too deeply or has too long a number"
    return data if isinstance(data, dict) else "not a JSON object"
