"""Reading a JSON Lines file of explanations to grade, one row at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from tutorium.course.excerpt import named_subject
from tutorium.explanation import AnswerKey
from tutorium.support.checks import describe
from tutorium.support.json_lines import NO_ID, read_objects, row_id


class Row(BaseModel):
    """Other fields are ignored, so that a data set can be graded as it is."""

    source: str
    response: str
    subject: str | None = None
    concepts: list[str] | None = None
    prerequisites: list[tuple[str, str]] | None = None
    key: AnswerKey | None = None


@dataclass(frozen=True)
class BatchLine:
    """A line of the file: its row, or else what is wrong with it."""

    line: int
    id: str | int | None = None
    row: Row | None = None
    problem: str = ""


def read_entries(path: Path) -> Iterator[BatchLine]:
    """An entry for every line that is meant as a row."""
    return (_entry(line, data) for line, data in read_objects(path))


def _entry(line: int, data: dict[str, Any] | str) -> BatchLine:
    if isinstance(data, str):
        return BatchLine(line, problem=data)
    if (identifier := row_id(data)) is None:
        return BatchLine(line, problem=NO_ID)
    key = data.get("key")
    is_empty_cell = not key or isinstance(key, float)  # pandas writes NaN
    fields = data | {"subject": named_subject(data), "key": None if is_empty_cell else key}
    try:
        return BatchLine(line, identifier, Row.model_validate(fields))
    except ValidationError as error:
        return BatchLine(line, identifier, problem=describe(error))
