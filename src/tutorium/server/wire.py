"""Reading and writing JSON, in one way for HTTP, WebSocket and MCP.

Routes read their own bodies. That spares a step FastAPI's second pass over every observation, and
lets `curl -d` work without a content type.
"""

from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import from_json, to_json
from starlette.requests import ClientDisconnect

from tutorium.errors import InputError
from tutorium.server.failures import MalformedJsonError, TooLargeError
from tutorium.support.checks import Model, unknown, validated
from tutorium.support.files import MEGABYTE

MAX_REQUEST_BYTES = 4 * MEGABYTE

Json = dict[str, Any]


class Arguments(BaseModel):
    """A request's fields. A misspelt one is refused, since ignoring a seed would spoil a run."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, data: object) -> Json:
        if not isinstance(data, dict):
            raise ValueError(
                f"expected a JSON object; its fields are {', '.join(cls.model_fields)}"
            )
        fields = cls._respelled(data)
        for name in fields:
            if name not in cls.model_fields:
                raise unknown("field", name, cls.model_fields)
        return {name: value for name, value in fields.items() if value is not None}

    @classmethod
    def _respelled(cls, data: Json) -> Json:
        """`data` with other spellings of a field turned into its name."""
        return data


def require_within(size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"the request is larger than the limit of {limit / MEGABYTE:g} MB")


def parse(data: bytes | bytearray) -> Any:
    try:
        return from_json(data.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        raise MalformedJsonError(f"malformed JSON: {error}") from error


async def read_json(request: Request, limit: int = MAX_REQUEST_BYTES) -> Any:
    """The body, read no further than `limit`. No body at all counts as `{}`."""
    require_within(int(request.headers.get("content-length", 0)), limit)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            require_within(len(body), limit)
    except ClientDisconnect as error:
        raise InputError("the request was cut short") from error
    return parse(body) if body.strip() else {}


async def read(request: Request, model: type[Model]) -> Model:
    return validated(model, await read_json(request), "request")


def answer(
    document: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(to_json(document), status, headers, "application/json")


def documented_body(schema: Json, *, required: bool = True) -> Json:
    """The `openapi_extra` of a route that reads its own body."""
    content = {"application/json": {"schema": schema}}
    return {"requestBody": {"required": required, "content": content}}
