"""An answer key: what follows from a passage, and the errors that people make about it."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from tutorium.explanation.limits import MAX_KEY_CHARACTERS, MAX_KEY_STATEMENTS
from tutorium.support.checks import validated

Statements = Annotated[
    tuple[Annotated[str, Field(max_length=MAX_KEY_CHARACTERS)], ...],
    Field(max_length=MAX_KEY_STATEMENTS),
]


class AnswerKey(BaseModel):
    """Short true statements, and plausible false ones. The policy never sees it."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    facts: Statements = ()
    misconceptions: Statements = ()

    @model_validator(mode="before")
    @classmethod
    def _read_as_typed(cls, key: Any) -> Any:
        if isinstance(key, str) and key.lstrip().startswith("{"):  # one cell of a table
            with suppress(RecursionError):
                key = json.loads(key)
        if isinstance(key, Mapping):
            return {str(name).strip().lower(): key[name] for name in key if key[name] is not None}
        raise ValueError('expected {"facts": [...], "misconceptions": [...]}')

    @field_validator("facts", "misconceptions")
    @classmethod
    def _each_once(cls, statements: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, statements)))


KeyLike = AnswerKey | Mapping[str, Any] | None


def checked_key(key: KeyLike) -> AnswerKey | None:
    """The key, or None if it states nothing."""
    if key is not None and not isinstance(key, AnswerKey):
        key = validated(AnswerKey, key, "key")
    return key if key and (key.facts or key.misconceptions) else None
