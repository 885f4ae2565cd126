"""`POST /grade_batch`: grading with no session, for trainers that bring their own passages."""

import asyncio
from collections.abc import Coroutine
from functools import cache
from typing import Annotated, Any, TypeVar

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, WithJsonSchema, field_validator
from pydantic_core import to_json

from tutorium.core.wire import Arguments, Json
from tutorium.course.excerpt import named_subject
from tutorium.errors import InputError
from tutorium.explanation import AnswerKey, GradeRequest
from tutorium.explanation.source import check_source
from tutorium.explanation.subjects import canonical_subject
from tutorium.server.grading import Grading
from tutorium.server.wire import answer, documented_body, parse, read_json
from tutorium.support.checks import validated
from tutorium.support.files import MEGABYTE
from tutorium.teaching import versions

MAX_ITEMS = 4096
MAX_BATCH_BYTES = 64 * MEGABYTE
MAX_BATCH_VALUES = 1_000_000

Outcome = TypeVar("Outcome")


class BatchItem(Arguments):
    """Checked here as far as is cheap, so that a bad last item does not waste the others' work."""

    source: str = Field(examples=["Ice is frozen water."])
    response: str = Field(examples=["Water turns solid when it is cold enough."])
    subject: str | None = Field(None, examples=["physics"])
    concepts: list[str] | None = Field(None, fail_fast=True)
    prerequisites: list[tuple[str, str]] | None = Field(None, fail_fast=True)
    # The schema in place, since the OpenAPI document has nowhere for a reference to point.
    key: Annotated[AnswerKey, WithJsonSchema(AnswerKey.model_json_schema())] | None = None

    @classmethod
    def _respelled(cls, data: Json) -> Json:
        rest = {name: value for name, value in data.items() if name != "metadata"}
        return rest | {"subject": named_subject(data)}

    @field_validator("concepts", "prerequisites", "key", mode="before")
    @classmethod
    def _of_modest_size(cls, value: object) -> object:
        """One item may not use a whole batch's allowance: each wrong value costs an error."""
        in_one_cell = isinstance(value, str) and value.lstrip().startswith("{")
        return parse(str(value).encode() if in_one_cell else to_json(value))

    @field_validator("subject")
    @classmethod
    def _known_subject(cls, subject: str) -> str | None:
        return canonical_subject(subject)


class BatchItems(Arguments):
    items: list[BatchItem] = Field(max_length=MAX_ITEMS, fail_fast=True)


def add_grade_batch(app: FastAPI, grading: Grading) -> None:
    items = {
        "type": "array",
        "items": BatchItem.model_json_schema(),
        "description": f"up to {MAX_ITEMS}",
    }
    schema = {"type": "object", "properties": {"items": items}, "required": ["items"]}

    @app.post("/grade_batch", tags=["grader"], openapi_extra=documented_body(schema))
    async def grade_batch(request: Request) -> Response:
        """Grade each response against its source. Either every item gets a grade, or none does."""
        requests = await run_in_threadpool(
            _requests_in, await read_json(request, MAX_BATCH_BYTES, MAX_BATCH_VALUES)
        )
        grades = await _while_connected(request, grading.grade_many(requests))
        results = await run_in_threadpool(lambda: [grade.to_dict() for grade in grades])
        return answer({"results": results, "versions": versions(grading.grader)})


def _requests_in(document: object) -> list[GradeRequest]:
    items = validated(BatchItems, document, "request").items
    # Last, since it is the dearest check, and once for all the answers to a passage.
    check_once = cache(check_source)
    for index, item in enumerate(items):
        try:
            check_once(item.source)
        except InputError as error:
            raise InputError(f"request: items.{index}.source: {error}") from error
    return [GradeRequest(**dict(item)) for item in items]


async def _while_connected(request: Request, work: Coroutine[Any, Any, Outcome]) -> Outcome:
    """A batch can take many minutes, which a client that has given up should not cost."""
    task = asyncio.create_task(work)
    gone = asyncio.ensure_future(request.receive())  # after the body, only a disconnect can come
    try:
        await asyncio.wait([task, gone], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise InputError("the client left before its grades were ready")
        return task.result()
    finally:
        task.cancel()
        gone.cancel()
