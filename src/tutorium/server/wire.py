"""Reading and writing JSON, in one way for HTTP, WebSocket and MCP.

Routes read their own bodies. That spares a step FastAPI's second pass over every observation, and
lets `curl -d` work without a content type.
"""

import asyncio
from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from pydantic_core import to_json
from starlette.requests import ClientDisconnect

from tutorium.core.wire import Json
from tutorium.errors import InputError
from tutorium.server.failures import TooLargeError
from tutorium.server.json_text import ValueCounter, decode
from tutorium.support.checks import Model, validated
from tutorium.support.files import MEGABYTE

MAX_REQUEST_BYTES = 4 * MEGABYTE
MAX_REQUEST_VALUES = 20_000
_CHUNK_BYTES = 64 * 1024


def require_within(size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"the request is larger than the limit of {limit / MEGABYTE:g} MB")


def parse(data: bytes) -> Any:
    """JSON that has arrived whole, such as a socket's message."""
    if len(data) > MAX_REQUEST_VALUES:
        values = ValueCounter()
        for start in range(0, len(data), _CHUNK_BYTES):
            values.feed(data[start : start + _CHUNK_BYTES])
            _require_few(values, MAX_REQUEST_VALUES)
    return decode(data)


async def read_json(
    request: Request, limit: int = MAX_REQUEST_BYTES, most_values: int = MAX_REQUEST_VALUES
) -> Any:
    """The body, kept no further than its limits. No body at all counts as `{}`."""
    require_within(int(request.headers.get("content-length", 0)), limit)
    body, size, values = bytearray(), 0, ValueCounter()
    try:
        async for chunk in request.stream():
            size += len(chunk)
            require_within(size, limit)
            # Past the limit the rest is still read, since most clients listen only after sending.
            if values.count <= most_values:
                values.feed(chunk)
                body += chunk
    except ClientDisconnect as error:
        raise InputError("the request was cut short") from error
    _require_few(values, most_values)
    if not body or body.isspace():
        return {}
    return decode(body) if size < MEGABYTE else await asyncio.to_thread(decode, body)


def _require_few(values: ValueCounter, limit: int) -> None:
    if values.count > limit:
        raise TooLargeError(f"the request holds more than the limit of {limit:,} JSON values")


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
