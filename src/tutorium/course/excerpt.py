"""One row of a course."""

import math
import unicodedata
from collections.abc import Mapping
from numbers import Real
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from tutorium.explanation.subjects import canonical_subject
from tutorium.explanation.truth.key import AnswerKey
from tutorium.support.checks import unknown

FORMAT = 1
Difficulty = Literal["easy", "medium", "hard"]
Split = Literal["train", "test"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
SPLITS: tuple[Split, ...] = get_args(Split)


def canonical_difficulty(value: object) -> Difficulty:
    """A difficulty from its name in any letter case, or from the simulator's 0, 1 or 2."""
    for level, name in enumerate(DIFFICULTIES):
        if _spelling(value) in (name, str(level), str(float(level))):
            return name
    raise unknown("difficulty", value, DIFFICULTIES)


def canonical_split(value: object) -> Split:
    for name in SPLITS:
        if _spelling(value) == name:
            return name
    raise unknown("split", value, SPLITS)


def canonical_topic(value: str) -> str:
    """`Cell biology` as the curriculum spells it: `cell_biology`."""
    return "_".join(unicodedata.normalize("NFC", value).lower().replace("-", " ").split())


def named_subject(row: Mapping[str, Any]) -> Any:
    """A row's `subject`, or else its `metadata.subject`, or else None. It is not yet checked."""
    metadata = row.get("metadata")
    nested = metadata.get("subject") if isinstance(metadata, Mapping) else None
    return next((name for name in (row.get("subject"), nested) if not _is_blank(name)), None)


def _spelling(value: object) -> str | None:
    return str(value).strip().lower() if isinstance(value, str | Real) else None


def _is_blank(value: object) -> bool:
    if isinstance(value, float):
        return math.isnan(value)  # an empty cell, as pandas gives it
    return value is None or (isinstance(value, str) and not value.strip())


class Origin(BaseModel):
    """Where an excerpt starts. `page` counts PDF pages or slides from 1."""

    model_config = ConfigDict(frozen=True)

    file: str
    page: int | None = None
    heading: str | None = None


class Excerpt(BaseModel):
    """A passage to explain.

    `concepts` and `prerequisites` are None where the row has no graph, and the grader then
    builds one. They and `key` can be passed to `Grader.grade` as they are.
    """

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    format: int = Field(default=FORMAT, ge=1)
    id: str = Field(min_length=1)
    title: str = ""
    subject: str | None = None
    topic: str | None = None
    difficulty: Difficulty | None = None
    text: str = Field(min_length=1)
    concepts: list[str] | None = None
    prerequisites: list[tuple[str, str]] | None = None
    key: AnswerKey | None = None
    origin: Origin | None = None
    split: Split | None = None

    @model_validator(mode="before")
    @classmethod
    def _read_as_typed(cls, row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        fields = {str(key).strip().lower(): value for key, value in row.items()}
        version = _spelling(fields.get("format")) or ""
        # Checked before all else, since a later format may have other fields.
        if version.replace(".", "", 1).isdecimal() and float(version) > FORMAT:
            raise ValueError(
                f"format: {version} is newer than this Tutorium reads ({FORMAT}); upgrade it"
            )
        fields["subject"] = named_subject(fields)
        return {
            key: value
            for key, value in fields.items()
            if key in ("id", "text") or not _is_blank(value)
        }

    @field_validator("subject")
    @classmethod
    def _known_subject(cls, subject: str) -> str | None:
        return canonical_subject(subject)

    @field_validator("topic")
    @classmethod
    def _spell_topic(cls, topic: str) -> str:
        return canonical_topic(topic)

    @field_validator("difficulty", mode="before")
    @classmethod
    def _name_difficulty(cls, difficulty: object) -> Difficulty:
        return canonical_difficulty(difficulty)

    @field_validator("split", mode="before")
    @classmethod
    def _name_split(cls, split: object) -> Split:
        return canonical_split(split)

    def to_row(self) -> dict[str, Any]:
        """The row as it is stored: `subject` always, other fields only where they are set."""
        row = self.model_dump(mode="json", exclude_none=True)
        return {
            name: row.get(name)
            for name in type(self).model_fields
            if name in row or name == "subject"
        }
