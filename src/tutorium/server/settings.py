"""What the operator chooses. Only these name files; a request never does."""

import os
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator
from pydantic.fields import FieldInfo

from tutorium.core import environments
from tutorium.explanation.options import GraderOptions
from tutorium.server.origins import name_in
from tutorium.support.checks import Model, unknown, validated

VARIABLE_PREFIX = "TUTORIUM_"


def environment_options() -> dict[str, FieldInfo]:
    """Those of every environment. Two that name the same option share its value."""
    specs = environments()
    return {name: field for spec in specs for name, field in spec.options.model_fields.items()}


def _further_fields() -> list[str]:
    return list(environment_options() | GraderOptions.model_fields)


class Settings(BaseModel):
    """These fields, the environments' options and the grader's.

    Each is also a flag of `tutorium serve` and a `TUTORIUM_...` environment variable.
    """

    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False)

    token: str | None = Field(None, repr=False)
    allowed_hosts: tuple[str, ...] = ()

    max_sessions: int = Field(4096, ge=1)
    session_timeout: float = Field(3600.0, gt=0)
    max_waiting: int = Field(4096, ge=1)
    preload: bool = False

    @classmethod
    def names(cls) -> list[str]:
        return [*cls.model_fields, *_further_fields()]

    def part(self, options: type[Model]) -> Model:
        values = {name: getattr(self, name) for name in options.model_fields}
        return validated(options, values, "server settings")

    @model_validator(mode="before")
    @classmethod
    def _has_every_field_and_no_other(cls, given: dict[str, Any]) -> dict[str, Any]:
        for name in given.keys() - cls.names():
            raise unknown("setting", name, cls.names())
        return dict.fromkeys(_further_fields()) | given

    @field_validator("token")
    @classmethod
    def _fits_a_header(cls, token: str | None) -> str | None:
        if token is None:
            return None
        if not (token.strip() and token.isascii() and token.strip().isprintable()):
            raise ValueError("must be printable ASCII, and not empty")
        return token.strip()

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split_at_commas(cls, hosts: object) -> object:
        return hosts.split(",") if isinstance(hosts, str) else hosts

    @field_validator("allowed_hosts")
    @classmethod
    def _are_names(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        if not all(name_in(host) and "*" not in host for host in hosts):
            raise ValueError("give whole names, as in tutor.example.org,lab.example.org")
        return hosts

    @classmethod
    def from_environment(cls, **overrides: Any) -> "Settings":
        """The environment's values, under every override that is not None."""
        values = {name: os.getenv(VARIABLE_PREFIX + name.upper()) or None for name in cls.names()}
        layers = [*values.items(), *overrides.items()]
        return validated(
            cls, {name: value for name, value in layers if value is not None}, "server settings"
        )
