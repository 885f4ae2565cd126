"""What the operator chooses. Only these name files; a request never does."""

import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tutorium.support.checks import validated

VARIABLE_PREFIX = "TUTORIUM_"


class Settings(BaseModel):
    """Each field is also a flag of `tutorium serve` and a `TUTORIUM_...` environment variable."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    token: str | None = Field(None, repr=False)
    course: Path | None = None
    curriculum: Path | None = None
    students: str | Path | None = None

    max_sessions: int = Field(4096, ge=1)
    session_timeout: float = Field(3600.0, gt=0)
    max_waiting: int = Field(4096, ge=1)

    models: Path | None = None
    nli: str | None = None
    device: str | None = None
    threads: int | None = Field(None, ge=1)
    preload: bool = False

    @field_validator("token")
    @classmethod
    def _fits_a_header(cls, token: str | None) -> str | None:
        if token is None:
            return None
        if not (token.strip() and token.isascii() and token.strip().isprintable()):
            raise ValueError("must be printable ASCII, and not empty")
        return token.strip()

    @classmethod
    def from_environment(cls, **overrides: Any) -> "Settings":
        """The environment's values, under every override that is not None."""
        values = {
            name: os.getenv(VARIABLE_PREFIX + name.upper()) or None for name in cls.model_fields
        }
        layers = [*values.items(), *overrides.items()]
        return validated(
            cls, {name: value for name, value in layers if value is not None}, "server settings"
        )
