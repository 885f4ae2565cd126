"""What can be chosen about an environment. Flags, trainers' arguments and schemas follow from it.

A field's description is its help text.
"""

import os
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tutorium.core.seeds import MAX_SEED
from tutorium.core.wire import Arguments, Json


@dataclass(frozen=True)
class Flag:
    """In a field's `Annotated`: how the command line shows it, where the default will not do."""

    metavar: str
    name: str | None = None


def _as_text(path: object) -> object:
    return os.fspath(path) if isinstance(path, os.PathLike) else path


File = Annotated[str | None, BeforeValidator(_as_text), Flag("FILE")]
Split = Literal["train", "test", "all"]


class Options(Arguments):
    """What only the operator chooses, such as files and models. No request can set these."""


class Reset(Arguments):
    """What each episode may choose, over the wire too."""

    seed: int | None = Field(
        None, ge=0, le=MAX_SEED, strict=True, description="random if left out", examples=[42]
    )
    episode_id: str | None = Field(None, max_length=255, description="a label that state echoes")
    task_id: str | None = Field(None, description="the first task if left out")

    @classmethod
    def _respelled(cls, data: Json) -> Json:
        if "task_id" in data:
            return data
        return {"task_id" if name == "task" else name: value for name, value in data.items()}


class SplitReset(Reset):
    """For an environment with held-out material. Only an evaluation gets that unasked."""

    split: Split = Field(
        "train", description="default: train, and in an evaluation what is held out"
    )
